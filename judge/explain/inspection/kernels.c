#include "judge/explain/inspection/kernels.h"

#include <cuda_occupancy.h>
#include <limits.h>
#include <string.h>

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

static void add_occupancy(struct result_inspected_kernel *kernel, const struct device_info *device,
                          const struct listed_function *function, const struct launch_shape *shape)
{
    cudaOccResult result = {0};
    if (!calculate(device, function, shape, &result)) {
        return;
    }
    int blocks = result.activeBlocksPerMultiprocessor;
    int block_warps = ((int)sides_volume(shape->block) + WARP_THREADS - 1) / WARP_THREADS;
    struct result_occupancy *occupancy = ENSURE(kernel->occupancy);
    *occupancy = (struct result_occupancy){
        .blocks = blocks,
        .warps = (int64_t)blocks * block_warps,
        .most_warps = device->attributes[cudaDevAttrMaxThreadsPerMultiProcessor] / WARP_THREADS,
        .blocks_allowed =
            {
                .warps = result.blockLimitWarps,
                .blocks = result.blockLimitBlocks,
                .registers = function->registers ? result.blockLimitRegs : 0,
                .shared_memory =
                    function->shared_bytes || shape->shared_bytes ? result.blockLimitSharedMem : 0,
                .barriers = result.blockLimitBarriers < result.blockLimitBlocks
                                ? result.blockLimitBarriers
                                : 0,
            },
    };
    // Where several bind, the first is the one to name.
    const int limits[RESOURCE_COUNT] = {[RESOURCE_WARPS] = result.blockLimitWarps,
                                        [RESOURCE_BLOCKS] = result.blockLimitBlocks,
                                        [RESOURCE_REGISTERS] = result.blockLimitRegs,
                                        [RESOURCE_SHARED_MEMORY] = result.blockLimitSharedMem,
                                        [RESOURCE_BARRIERS] = result.blockLimitBarriers};
    for (int i = RESOURCE_WARPS; i < RESOURCE_COUNT && !occupancy->limited_by; i++) {
        occupancy->limited_by = limits[i] == blocks ? (enum resource)i : RESOURCE_NONE;
    }
    if (!device->emulated) {
        double at_once = (double)blocks * device->attributes[cudaDevAttrMultiProcessorCount];
        SET(occupancy, waves, round_to_digits(sides_volume(shape->grid) / at_once, 4));
    }
}

static void add_launches(struct result_inspected_kernel *kernel, const struct trace *trace,
                         uint32_t number)
{
    const struct traced_kernel *traced = &trace->kernels[number];
    SET(kernel, launches, traced->launches);
    if (trace->span_count) {
        SET(kernel, time_us, (double)trace_kernel_ns(trace, number) / 1e3);
    }
    SET_DIM3(kernel, grid, traced->largest.grid);
    SET_DIM3(kernel, block, traced->largest.block);
    if (traced->largest.cluster[0]) {
        SET_DIM3(kernel, cluster, traced->largest.cluster);
    }
    SET(kernel, dynamic_shared_bytes, traced->largest.shared_bytes);
}

static void add_resources(struct result_inspected_kernel *kernel,
                          const struct listed_function *function)
{
    SET(kernel, registers, function->registers);
    SET(kernel, spill_store_bytes, function->spill_store_bytes);
    SET(kernel, spill_load_bytes, function->spill_load_bytes);
    SET(kernel, stack_bytes, function->stack_bytes);
    SET(kernel, static_shared_bytes, function->shared_bytes);
}

// The kernel that took longest, of those that have no code yet; or the count.
static uint32_t next_for_code(const struct trace *trace,
                              const struct result_inspected_kernel *kernels)
{
    uint32_t next = trace->kernel_count;
    for (uint32_t i = 0; i < trace->kernel_count; i++) {
        if (!kernels[i].name && (next == trace->kernel_count ||
                                 trace_kernel_ns(trace, i) > trace_kernel_ns(trace, next))) {
            next = i;
        }
    }
    return next;
}

struct result_inspected_kernel_list kernels_describe(const struct listing *listing,
                                                     const struct trace *trace,
                                                     const struct device_info *device)
{
    struct result_inspected_kernel_list kernels = {0};
    struct code_room room = {CODE_BYTES, CODE_BYTES};
    for (uint32_t i = 0; i < trace->kernel_count; i++) {
        add_launches(ITEMS_ADD(&kernels), trace, i);
    }
    for (uint32_t i; (i = next_for_code(trace, kernels.items)) < trace->kernel_count;) {
        const char *mangled = trace->kernels[i].name;
        const struct listed_function *function = listing_find(listing, mangled);
        struct result_inspected_kernel *kernel = &kernels.items[i];
        if (function) {
            add_resources(kernel, function);
            add_occupancy(kernel, device, function, &trace->kernels[i].largest);
            code_describe(listing, function, &room, kernel);
        } else {
            kernel->name = string_format("%.*s", UNKNOWN_NAME_BYTES, mangled);
        }
    }
    for (size_t i = 0; !trace->kernel_count && i < listing->count; i++) {
        if (listing->functions[i].is_kernel && kernels.count < TRACE_MAX_KERNELS) {
            struct result_inspected_kernel *kernel = ITEMS_ADD(&kernels);
            add_resources(kernel, &listing->functions[i]);
            code_describe(listing, &listing->functions[i], &room, kernel);
        }
    }
    return kernels;
}
