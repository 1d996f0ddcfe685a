// The runtime's functions for kernels: launches, attributes and occupancy.
#include <stddef.h>
#include <string.h>

#include "judge/boxed/relay/private.h"
#include "judge/boxed/relay/relay.h"

struct configuration {
    dim3 grid;
    dim3 block;
    size_t shared_bytes;
    void *stream;
};

// A stack, since a launch's arguments may themselves launch kernels.
static _Thread_local struct configuration configurations[16];
static _Thread_local size_t configuration_count;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, void *stream)
{
    if (configuration_count == ARRAY_COUNT(configurations)) {
        return relay_refuse("launches nested more than 16 deep in each other's arguments");
    }
    configurations[configuration_count++] =
        (struct configuration){grid, block, shared_bytes, stream};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, void *stream)
{
    if (configuration_count == 0) {
        return relay_result(cudaErrorMissingConfiguration);
    }
    const struct configuration *top = &configurations[--configuration_count];
    *grid = top->grid;
    *block = top->block;
    *shared_bytes = top->shared_bytes;
    *(void **)stream = top->stream;
    return cudaSuccess;
}

static struct launch_shape shape_of(dim3 grid, dim3 block, size_t shared_bytes)
{
    return (struct launch_shape){
        .grid = {grid.x, grid.y, grid.z},
        .block = {block.x, block.y, block.z},
        .shared_bytes = shared_bytes > UINT32_MAX ? UINT32_MAX : shared_bytes,
    };
}

// The executor judges a kernel that was never registered, as it does every other failed launch.
static uint32_t number_of(const struct relay_symbol *kernel)
{
    return kernel ? kernel->value : UINT32_MAX;
}

static cudaError_t set_attribute(const struct relay_symbol *kernel,
                                 enum cudaFuncAttribute attribute, int value)
{
    return relay_send((struct relay_request){.call = RELAY_KERNEL_SET,
                                             .kernel = number_of(kernel),
                                             .setting = {attribute, value}},
                      NULL);
}

static const int carveout_percent[] = {
    [cudaFuncCachePreferNone] = cudaSharedmemCarveoutDefault,
    [cudaFuncCachePreferShared] = cudaSharedmemCarveoutMaxShared,
    [cudaFuncCachePreferL1] = cudaSharedmemCarveoutMaxL1,
    [cudaFuncCachePreferEqual] = 50,
};

static void follow_device_preference(struct relay_symbol *kernel)
{
    enum cudaFuncCache preference = relay_cache_preference();
    if (!kernel->has_own_carveout && kernel->device_preference != preference) {
        kernel->device_preference = preference;
        set_attribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                      carveout_percent[preference]);
    }
}

static cudaError_t launch(const void *function, struct launch_shape shape, void **arguments,
                          cudaStream_t stream)
{
    struct relay_symbol *kernel = relay_kernel_find(function);
    struct relay_request request = {.call = RELAY_LAUNCH,
                                    .stream = (uintptr_t)stream,
                                    .kernel = number_of(kernel),
                                    .launch = shape};
    char parameters[KERNEL_MAX_PARAMETER_BYTES];
    if (kernel) {
        follow_device_preference(kernel);
        const struct kernel_info *info = kernel->kernel;
        request.payload_bytes = info->parameter_bytes;
        memset(parameters, 0, info->parameter_bytes);
        for (size_t i = 0; i < info->parameter_count; i++) {
            memcpy(parameters + info->parameters[i].offset, arguments[i],
                   info->parameters[i].bytes);
        }
    }
    return relay_send(request, &(struct relay_exchange){.payload = parameters});
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t stream)
{
    return launch(func, shape_of(gridDim, blockDim, sharedMem), args, stream);
}

cudaError_t __cudaGetKernel(void **kernel, const void *host)
{
    *kernel = (void *)host;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(void *kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream)
{
    // Only CUDA 13 launches this way, and it reports a bad shape as an invalid value.
    cudaError_t status = cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
    return status == cudaErrorInvalidConfiguration ? relay_result(cudaErrorInvalidValue) : status;
}

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                        size_t sharedMem, cudaStream_t stream)
{
    struct launch_shape shape = shape_of(gridDim, blockDim, sharedMem);
    shape.cooperative = true;
    return launch(func, shape, args, stream);
}

static cudaError_t read_config(const cudaLaunchConfig_t *config, struct launch_shape *shape)
{
    *shape = shape_of(config->gridDim, config->blockDim, config->dynamicSmemBytes);
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const cudaLaunchAttributeValue *value = &config->attrs[i].val;
        switch (config->attrs[i].id) {
        case cudaLaunchAttributeIgnore:
            break;
        case cudaLaunchAttributeCooperative:
            shape->cooperative = value->cooperative != 0;
            break;
        case cudaLaunchAttributeClusterDimension:
            memcpy(shape->cluster, &value->clusterDim, sizeof shape->cluster);
            break;
        case cudaLaunchAttributeClusterSchedulingPolicyPreference:
            shape->cluster_policy = value->clusterSchedulingPolicyPreference;
            break;
        case cudaLaunchAttributeProgrammaticStreamSerialization:
            shape->overlaps_previous = value->programmaticStreamSerializationAllowed != 0;
            break;
        case cudaLaunchAttributeAccessPolicyWindow:
            return relay_refuse("L2 persistence (cudaLaunchAttributeAccessPolicyWindow)");
        default:
            return relay_refuse("launch attributes other than cooperative, those of clusters and "
                                "programmatic stream serialization");
        }
    }
    return cudaSuccess;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args)
{
    struct launch_shape shape;
    return read_config(config, &shape) ?: launch(func, shape, args, config->stream);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func)
{
    const struct relay_symbol *kernel = relay_kernel_find(func);
    struct relay_exchange exchange = {0};
    cudaError_t status = relay_send(
        (struct relay_request){.call = RELAY_KERNEL_GET, .kernel = number_of(kernel)}, &exchange);
    if (status != cudaSuccess || !kernel) {
        return status;
    }
    const struct kernel_info *info = kernel->kernel;
    const int *device = relay_device_info()->attributes;
    int version =
        10 * device[cudaDevAttrComputeCapabilityMajor] + device[cudaDevAttrComputeCapabilityMinor];
    // Every toolkit from 12.4 on gives this struct the same size and these members the same places.
    *attr = (struct cudaFuncAttributes){
        .sharedSizeBytes = info->static_shared_bytes,
        .constSizeBytes = info->constant_bytes,
        .localSizeBytes = info->local_bytes,
        .maxThreadsPerBlock = info->max_threads,
        .numRegs = info->registers,
        .ptxVersion = version,
        .binaryVersion = version,
        .maxDynamicSharedSizeBytes = (int)exchange.answer.value,
        .preferredShmemCarveout = cudaSharedmemCarveoutDefault,
    };
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value)
{
    struct relay_symbol *kernel = relay_kernel_find(func);
    if (kernel && attr == cudaFuncAttributePreferredSharedMemoryCarveout) {
        kernel->has_own_carveout = value != cudaSharedmemCarveoutDefault;
        kernel->device_preference = cudaFuncCachePreferNone;
    }
    return set_attribute(kernel, attr, value);
}

cudaError_t cudaFuncSetCacheConfig(const void *func, enum cudaFuncCache cacheConfig)
{
    if ((unsigned)cacheConfig >= ARRAY_COUNT(carveout_percent)) {
        return relay_result(cudaErrorInvalidValue);
    }
    return cudaFuncSetAttribute(func, cudaFuncAttributePreferredSharedMemoryCarveout,
                                carveout_percent[cacheConfig]);
}

static cudaError_t count(enum relay_call call, const void *function, struct launch_shape shape,
                         int *answer)
{
    struct relay_exchange exchange = {0};
    cudaError_t status = relay_send(
        (struct relay_request){
            .call = call, .kernel = number_of(relay_kernel_find(function)), .launch = shape},
        &exchange);
    *answer = (int)exchange.answer.value;
    return status;
}

cudaError_t cudaOccupancyMaxActiveClusters(int *numClusters, const void *func,
                                           const cudaLaunchConfig_t *launchConfig)
{
    struct launch_shape shape;
    return read_config(launchConfig, &shape) ?: count(RELAY_CLUSTERS_FIT, func, shape, numClusters);
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *clusterSize, const void *func,
                                                 const cudaLaunchConfig_t *launchConfig)
{
    struct launch_shape shape;
    return read_config(launchConfig, &shape) ?: count(RELAY_CLUSTER_SIZE, func, shape, clusterSize);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func,
                                                          int blockSize, size_t dynamicSMemSize)
{
    return count(RELAY_OCCUPANCY, func,
                 shape_of((dim3){1, 1, 1}, (dim3){blockSize, 1, 1}, dynamicSMemSize), numBlocks);
}

// The one flag concerns global caching on Maxwell, which no supported toolkit targets.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned int flags)
{
    if (flags > cudaOccupancyDisableCachingOverride) {
        return relay_result(cudaErrorInvalidValue);
    }
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize,
                                                         dynamicSMemSize);
}
