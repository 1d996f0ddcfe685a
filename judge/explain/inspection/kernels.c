#include "judge/explain/inspection/kernels.h"

#include <cuda_occupancy.h>
#include <limits.h>
#include <string.h>

#include "judge/slots/result.h"

#define WARP_THREADS 32
#define CODE_BYTES (384 * KIB)
#define UNKNOWN_NAME_BYTES 60

// The toolkit's own calculator knows how each architecture rounds registers and shared memory.
static bool calculate(const struct device_info *device, const struct listed_function *function,
                      const struct launch_shape *shape, cudaOccResult *result)
{
    const int *limits = device->attributes;
    cudaOccDeviceProp properties = {
        .computeMajor = limits[cudaDevAttrComputeCapabilityMajor],
        .computeMinor = limits[cudaDevAttrComputeCapabilityMinor],
        .maxThreadsPerBlock = limits[cudaDevAttrMaxThreadsPerBlock],
        .maxThreadsPerMultiprocessor = limits[cudaDevAttrMaxThreadsPerMultiProcessor],
        .regsPerBlock = limits[cudaDevAttrMaxRegistersPerBlock],
        .regsPerMultiprocessor = limits[cudaDevAttrMaxRegistersPerMultiprocessor],
        .warpSize = WARP_THREADS,
        .sharedMemPerBlock = limits[cudaDevAttrMaxSharedMemoryPerBlock],
        .sharedMemPerMultiprocessor = limits[cudaDevAttrMaxSharedMemoryPerMultiprocessor],
        .numSms = limits[cudaDevAttrMultiProcessorCount],
        .sharedMemPerBlockOptin = limits[cudaDevAttrMaxSharedMemoryPerBlockOptin],
        .reservedSharedMemPerBlock = limits[cudaDevAttrReservedSharedMemoryPerBlock],
    };
    cudaOccFuncAttributes attributes = {
        .maxThreadsPerBlock = INT_MAX,
        .numRegs = function->registers,
        .sharedSizeBytes = function->shared_bytes,
        .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
        .maxDynamicSharedSizeBytes = shape->shared_bytes,
        .numBlockBarriers = function->barriers,
    };
    cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
    double threads = sides_volume(shape->block);
    return threads <= properties.maxThreadsPerBlock && function->registers <= UCHAR_MAX &&
           cudaOccMaxActiveBlocksPerMultiprocessor(result, &properties, &attributes, &state,
                                                   (int)threads,
                                                   shape->shared_bytes) == CUDA_OCC_SUCCESS &&
           result->activeBlocksPerMultiprocessor > 0;
}

static void add_occupancy(cJSON *kernel, const struct device_info *device,
                          const struct listed_function *function, const struct launch_shape *shape)
{
    cudaOccResult result = {0};
    if (!calculate(device, function, shape, &result)) {
        return;
    }
    int blocks = result.activeBlocksPerMultiprocessor;
    int block_warps = ((int)sides_volume(shape->block) + WARP_THREADS - 1) / WARP_THREADS;
    cJSON *occupancy = cJSON_AddObjectToObject(kernel, "occupancy");
    json_add_integer(occupancy, "blocks", blocks);
    json_add_integer(occupancy, "warps", (int64_t)blocks * block_warps);
    json_add_integer(occupancy, "most_warps",
                     device->attributes[cudaDevAttrMaxThreadsPerMultiProcessor] / WARP_THREADS);
    // Where several bind, the first is the one to name.
    const struct {
        const char *name;
        int blocks;
        bool applies;
    } limits[] = {
        {"warps", result.blockLimitWarps, true},
        {"blocks", result.blockLimitBlocks, true},
        {"registers", result.blockLimitRegs, function->registers > 0},
        {"shared_memory", result.blockLimitSharedMem,
         function->shared_bytes || shape->shared_bytes},
        {"barriers", result.blockLimitBarriers,
         result.blockLimitBarriers < result.blockLimitBlocks},
    };
    cJSON *allowed = cJSON_AddObjectToObject(occupancy, "blocks_allowed");
    for (size_t i = 0; i < ARRAY_COUNT(limits); i++) {
        if (limits[i].applies) {
            json_add_integer(allowed, limits[i].name, limits[i].blocks);
        }
        if (limits[i].blocks == blocks && !json_member(occupancy, "limited_by")) {
            cJSON_AddStringToObject(occupancy, "limited_by", limits[i].name);
        }
    }
    if (!device->emulated) {
        double at_once = (double)blocks * device->attributes[cudaDevAttrMultiProcessorCount];
        json_add_rounded(occupancy, "waves", sides_volume(shape->grid) / at_once, 4);
    }
}

static void add_sides(cJSON *object, const char *key, const uint32_t sides[3])
{
    const double numbers[] = {sides[0], sides[1], sides[2]};
    cJSON_AddItemToObject(object, key, cJSON_CreateDoubleArray(numbers, 3));
}

static void add_launches(cJSON *kernel, const struct trace *trace, uint32_t number)
{
    const struct traced_kernel *traced = &trace->kernels[number];
    json_add_integer(kernel, "launches", traced->launches);
    if (trace->span_count) {
        cJSON_AddNumberToObject(kernel, "time_us", (double)trace_kernel_ns(trace, number) / 1e3);
    }
    add_sides(kernel, "grid", traced->largest.grid);
    add_sides(kernel, "block", traced->largest.block);
    if (traced->largest.cluster[0]) {
        add_sides(kernel, "cluster", traced->largest.cluster);
    }
    json_add_integer(kernel, "dynamic_shared_bytes", traced->largest.shared_bytes);
}

static void add_resources(cJSON *kernel, const struct listed_function *function)
{
    json_add_integer(kernel, "registers", function->registers);
    json_add_integer(kernel, "spill_store_bytes", function->spill_store_bytes);
    json_add_integer(kernel, "spill_load_bytes", function->spill_load_bytes);
    json_add_integer(kernel, "stack_bytes", function->stack_bytes);
    json_add_integer(kernel, "static_shared_bytes", function->shared_bytes);
}

// The kernel that took longest, of those that have no code yet; or the count.
static uint32_t next_for_code(const struct trace *trace, const cJSON *kernels)
{
    uint32_t next = trace->kernel_count;
    for (uint32_t i = 0; i < trace->kernel_count; i++) {
        if (!json_member(cJSON_GetArrayItem(kernels, (int)i), "name") &&
            (next == trace->kernel_count ||
             trace_kernel_ns(trace, i) > trace_kernel_ns(trace, next))) {
            next = i;
        }
    }
    return next;
}

cJSON *kernels_describe(const struct listing *listing, const struct trace *trace,
                        const struct device_info *device)
{
    cJSON *kernels = cJSON_CreateArray();
    struct code_room room = {CODE_BYTES, CODE_BYTES};
    for (uint32_t i = 0; i < trace->kernel_count; i++) {
        add_launches(json_append_object(kernels), trace, i);
    }
    for (uint32_t i; (i = next_for_code(trace, kernels)) < trace->kernel_count;) {
        const char *mangled = trace->kernels[i].name;
        const struct listed_function *function = listing_find(listing, mangled);
        cJSON *kernel = cJSON_GetArrayItem(kernels, (int)i);
        if (function) {
            add_resources(kernel, function);
            add_occupancy(kernel, device, function, &trace->kernels[i].largest);
            code_describe(listing, function, &room, kernel);
        } else {
            json_add_bytes(kernel, "name", mangled, strnlen(mangled, UNKNOWN_NAME_BYTES));
        }
    }
    for (size_t i = 0; !trace->kernel_count && i < listing->count; i++) {
        if (listing->functions[i].is_kernel && cJSON_GetArraySize(kernels) < TRACE_MAX_KERNELS) {
            cJSON *kernel = json_append_object(kernels);
            add_resources(kernel, &listing->functions[i]);
            code_describe(listing, &listing->functions[i], &room, kernel);
        }
    }
    return kernels;
}
