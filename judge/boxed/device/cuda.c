// The cuda back end: the device interface over the driver API.
#include <stdlib.h>

#include "base/address_space.h"
#include "base/memory.h"
#include "judge/boxed/device/cuda_driver.h"

static CUmemLocation location_of(struct device *device)
{
    return (CUmemLocation){.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = cuda_of(device)->ordinal};
}

// The mapping keeps the memory alive, so the handle is released.
static void map_handle(struct device *device, uint64_t address, size_t bytes,
                       CUmemGenericAllocationHandle handle)
{
    CUmemAccessDesc access = {location_of(device), CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    if (CUDA_CALL(device, cuMemMap, address, bytes, 0, handle, 0)) {
        CUDA_CALL(device, cuMemSetAccess, address, bytes, &access, 1);
    }
    CUDA_CALL(device, cuMemRelease, handle);
}

static bool memory_create(struct device *device, uint64_t address, size_t bytes, int *shared_fd)
{
    CUmemAllocationProp properties = {
        .type = CU_MEM_ALLOCATION_TYPE_PINNED,
        .location = location_of(device),
        .requestedHandleTypes =
            shared_fd ? CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR : CU_MEM_HANDLE_TYPE_NONE,
    };
    CUmemGenericAllocationHandle handle = 0;
    CUresult result = cuda_of(device)->cuMemCreate(&handle, bytes, &properties, 0);
    if (result == CUDA_ERROR_OUT_OF_MEMORY || !cuda_check(device, result, "cuMemCreate")) {
        return false;
    }
    if (shared_fd) {
        CUDA_CALL(device, cuMemExportToShareableHandle, shared_fd, handle,
                  CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0);
    }
    map_handle(device, address, bytes, handle);
    return device->status == cudaSuccess;
}

static void memory_import(struct device *device, uint64_t address, size_t bytes, int fd)
{
    CUmemGenericAllocationHandle handle = 0;
    if (CUDA_CALL(device, cuMemImportFromShareableHandle, &handle, (void *)(intptr_t)fd,
                  CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR)) {
        map_handle(device, address, bytes, handle);
    }
}

static void memory_unmap(struct device *device, uint64_t address, size_t bytes)
{
    CUDA_CALL(device, cuMemUnmap, address, bytes);
}

static uint64_t memory_allocate(struct device *device, size_t bytes)
{
    CUdeviceptr address = 0;
    return cuda_of(device)->cuMemAlloc(&address, bytes) == CUDA_SUCCESS ? address : 0;
}

static void memory_free(struct device *device, uint64_t address)
{
    CUDA_CALL(device, cuMemFree, address);
}

static void host_register(struct device *device, void *memory, size_t bytes)
{
    CUDA_CALL(device, cuMemHostRegister, memory, bytes, CU_MEMHOSTREGISTER_DEVICEMAP);
}

static void host_unregister(struct device *device, void *memory)
{
    CUDA_CALL(device, cuMemHostUnregister, memory);
}

static cudaError_t kernel_set(struct device *device, const struct device_kernel *kernel,
                              enum cudaFuncAttribute attribute, int value)
{
    return (cudaError_t)cuda_of(device)->cuFuncSetAttribute(kernel->handle,
                                                            (CUfunction_attribute)attribute, value);
}

static cudaError_t kernel_occupancy(struct device *device, const struct device_kernel *kernel,
                                    int threads, size_t shared_bytes, int *blocks)
{
    return (cudaError_t)cuda_of(device)->cuOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks, kernel->handle, threads, shared_bytes);
}

static cudaError_t limit_set(struct device *device, enum cudaLimit limit, size_t bytes)
{
    return (cudaError_t)cuda_of(device)->cuCtxSetLimit((CUlimit)limit, bytes);
}

static struct device_stream *stream_new(struct device *device, bool blocking, bool urgent)
{
    CUstream stream = NULL;
    CUDA_CALL(device, cuStreamCreateWithPriority, &stream,
              blocking ? CU_STREAM_DEFAULT : CU_STREAM_NON_BLOCKING, urgent ? -1 : 0);
    return (struct device_stream *)stream;
}

static struct device_event *event_new(struct device *device, bool timing)
{
    CUevent event = NULL;
    CUDA_CALL(device, cuEventCreate, &event, timing ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING);
    return (struct device_event *)event;
}

#define MAX_LAUNCH_ATTRIBUTES 4

static unsigned launch_attributes(const struct launch_shape *shape, CUlaunchAttribute *attributes)
{
    unsigned count = 0;
    if (shape->cooperative) {
        attributes[count++] =
            (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    }
    if (shape->cluster[0]) {
        attributes[count++] = (CUlaunchAttribute){
            .id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
            .value.clusterDim = {shape->cluster[0], shape->cluster[1], shape->cluster[2]}};
    }
    if (shape->overlaps_previous) {
        attributes[count++] =
            (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                .value.programmaticStreamSerializationAllowed = 1};
    }
    if (shape->cluster_policy) {
        attributes[count++] =
            (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
                                .value.clusterSchedulingPolicyPreference = shape->cluster_policy};
    }
    return count;
}

static CUlaunchConfig config_of(const struct launch_shape *shape, struct device_stream *stream,
                                CUlaunchAttribute attributes[MAX_LAUNCH_ATTRIBUTES])
{
    return (CUlaunchConfig){
        .gridDimX = shape->grid[0],
        .gridDimY = shape->grid[1],
        .gridDimZ = shape->grid[2],
        .blockDimX = shape->block[0],
        .blockDimY = shape->block[1],
        .blockDimZ = shape->block[2],
        .sharedMemBytes = shape->shared_bytes,
        .hStream = (CUstream)stream,
        .attrs = attributes,
        .numAttrs = launch_attributes(shape, attributes),
    };
}

static cudaError_t kernel_clusters(struct device *device, const struct device_kernel *kernel,
                                   const struct launch_shape *shape, bool largest, int *count)
{
    struct cuda_device *cuda = cuda_of(device);
    CUlaunchAttribute attributes[MAX_LAUNCH_ATTRIBUTES];
    CUlaunchConfig config = config_of(shape, NULL, attributes);
    return (cudaError_t)(largest
                             ? cuda->cuOccupancyMaxPotentialClusterSize
                             : cuda->cuOccupancyMaxActiveClusters)(count, kernel->handle, &config);
}

static void launch_kernel(struct device *device, const struct device_launch *launch,
                          struct device_stream *stream)
{
    const struct kernel_info *info = &launch->kernel->info;
    void *parameters[KERNEL_MAX_PARAMETERS];
    for (size_t i = 0; i < info->parameter_count; i++) {
        parameters[i] = (char *)launch->parameters + info->parameters[i].offset;
    }
    CUlaunchAttribute attributes[MAX_LAUNCH_ATTRIBUTES];
    CUlaunchConfig config = config_of(&launch->shape, stream, attributes);
    CUDA_CALL(device, cuLaunchKernelEx, &config, launch->kernel->handle, parameters, NULL);
}

static void copy(struct device *device, uint64_t to, uint64_t from, size_t bytes,
                 struct device_stream *stream)
{
    CUDA_CALL(device, cuMemcpyAsync, to, from, bytes, (CUstream)stream);
}

static void fill(struct device *device, uint64_t to, uint32_t word, size_t bytes,
                 struct device_stream *stream)
{
    if (word == (word & 0xFF) * 0x01010101U) {
        CUDA_CALL(device, cuMemsetD8Async, to, word & 0xFF, bytes, (CUstream)stream);
        return;
    }
    for (uint64_t end = to + bytes; to < end;) {
        size_t words = to % 4 ? 0 : (end - to) / 4;
        if (words) {
            CUDA_CALL(device, cuMemsetD32Async, to, word, words, (CUstream)stream);
            to += 4 * words;
        } else {
            CUDA_CALL(device, cuMemsetD8Async, to, (word >> to % 4 * 8) & 0xFF, 1,
                      (CUstream)stream);
            to++;
        }
    }
}

static void copy_rows(struct device *device, uint64_t to, uint64_t from, size_t row_bytes,
                      struct rows rows, struct device_stream *stream)
{
    CUDA_MEMCPY2D block = {
        .srcMemoryType = CU_MEMORYTYPE_UNIFIED,
        .srcDevice = from,
        .srcPitch = rows.from_pitch_bytes,
        .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
        .dstDevice = to,
        .dstPitch = rows.to_pitch_bytes,
        .WidthInBytes = row_bytes,
        .Height = rows.more + 1ULL,
    };
    CUDA_CALL(device, cuMemcpy2DAsync, &block, (CUstream)stream);
}

static void fill_rows(struct device *device, uint64_t to, uint8_t byte, size_t row_bytes,
                      struct rows rows, struct device_stream *stream)
{
    CUDA_CALL(device, cuMemsetD2D8Async, to, rows.to_pitch_bytes, byte, row_bytes, rows.more + 1ULL,
              (CUstream)stream);
}

static void event_record(struct device *device, struct device_event *event,
                         struct device_stream *stream)
{
    CUDA_CALL(device, cuEventRecord, (CUevent)event, (CUstream)stream);
}

static void stream_wait_event(struct device *device, struct device_stream *stream,
                              struct device_event *event)
{
    CUDA_CALL(device, cuStreamWaitEvent, (CUstream)stream, (CUevent)event, 0);
}

static void stream_wait_word(struct device *device, struct device_stream *stream,
                             const volatile void *word, uint32_t value)
{
    CUDA_CALL(device, cuStreamWaitValue32, (CUstream)stream, (CUdeviceptr)word, value,
              CU_STREAM_WAIT_VALUE_GEQ);
}

static bool stream_done(struct device *device, struct device_stream *stream, bool wait)
{
    struct cuda_device *cuda = cuda_of(device);
    CUresult result = (wait ? cuda->cuStreamSynchronize : cuda->cuStreamQuery)((CUstream)stream);
    return result != CUDA_ERROR_NOT_READY && cuda_check(device, result, "wait for a stream");
}

static bool event_done(struct device *device, struct device_event *event, bool wait)
{
    struct cuda_device *cuda = cuda_of(device);
    CUresult result = (wait ? cuda->cuEventSynchronize : cuda->cuEventQuery)((CUevent)event);
    return result != CUDA_ERROR_NOT_READY && cuda_check(device, result, "wait for an event");
}

static double event_elapsed_ms(struct device *device, struct device_event *start,
                               struct device_event *end)
{
    float elapsed_ms = 0;
    CUDA_CALL(device, cuEventElapsedTime, &elapsed_ms, (CUevent)start, (CUevent)end);
    return elapsed_ms;
}

static void synchronize(struct device *device)
{
    cuda_check(device, cuda_of(device)->cuCtxSynchronize(), "cuCtxSynchronize");
}

static const struct device_operations operations = {
    .memory_create = memory_create,
    .memory_import = memory_import,
    .memory_unmap = memory_unmap,
    .memory_allocate = memory_allocate,
    .memory_free = memory_free,
    .host_register = host_register,
    .host_unregister = host_unregister,
    .module_load = cuda_module_load,
    .module_reset = cuda_module_reset,
    .module_free = cuda_module_free,
    .variable_find = cuda_variable_find,
    .kernel_find = cuda_kernel_find,
    .kernel_set = kernel_set,
    .kernel_occupancy = kernel_occupancy,
    .limit_set = limit_set,
    .kernel_clusters = kernel_clusters,
    .texture_new = cuda_texture_new,
    .texture_free = cuda_texture_free,
    .tensor_map_encode = cuda_tensor_map_encode,
    .stream_new = stream_new,
    .event_new = event_new,
    .blas_open = cuda_blas_open,
    .blas_call = cuda_blas_call,
    .launch = launch_kernel,
    .copy = copy,
    .fill = fill,
    .copy_rows = copy_rows,
    .fill_rows = fill_rows,
    .event_record = event_record,
    .stream_wait_event = stream_wait_event,
    .stream_wait_word = stream_wait_word,
    .stream_done = stream_done,
    .event_done = event_done,
    .event_elapsed_ms = event_elapsed_ms,
    .synchronize = synchronize,
};

static bool describe(struct device *device)
{
    struct cuda_device *cuda = cuda_of(device);
    struct device_info *info = &device->info;
    for (int i = 1; i < DEVICE_ATTRIBUTE_COUNT; i++) {
        // An older driver refuses the newer attributes, which stay 0.
        cuda->cuDeviceGetAttribute(&info->attributes[i], (CUdevice_attribute)i, cuda->ordinal);
    }
    return CUDA_CALL(device, cuDriverGetVersion, &info->driver_version) &&
           CUDA_CALL(device, cuDeviceGetName, info->name, sizeof info->name, cuda->ordinal) &&
           CUDA_CALL(device, cuDeviceGetUuid, (CUuuid *)info->uuid, cuda->ordinal) &&
           CUDA_CALL(device, cuDeviceTotalMem, &info->memory_bytes, cuda->ordinal);
}

#define LACKS "The driver for the %s cannot %s, which judging needs."

static const struct {
    CUdevice_attribute attribute;
    const char *words;
} abilities[] = {
    {CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, "share one address space with the host"},
    {CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, "map memory at a chosen address"},
    {CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED, "register host memory"},
    {CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM,
     "let kernels use host pointers for registered memory"},
    {CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED,
     "share memory between processes by POSIX handles"},
};

static bool check_abilities(struct device *device)
{
    for (size_t i = 0; i < ARRAY_COUNT(abilities); i++) {
        if (!device->info.attributes[abilities[i].attribute]) {
            device_fail(device, cudaErrorNotSupported, LACKS, device->info.name,
                        abilities[i].words);
        }
    }
    return device->status == cudaSuccess;
}

// No attribute tells since CUDA 12, so this waits for a word that has its value already.
static bool check_stream_waits(struct device *device)
{
    static uint32_t word;
    host_register(device, &word, sizeof word);
    if (device->status == cudaSuccess &&
        cuda_of(device)->cuStreamWaitValue32(NULL, (CUdeviceptr)&word, 0,
                                             CU_STREAM_WAIT_VALUE_GEQ) != CUDA_SUCCESS) {
        device_fail(device, cudaErrorNotSupported, LACKS, device->info.name,
                    "make a stream wait for a value in memory");
    }
    synchronize(device);
    host_unregister(device, &word);
    return device->status == cudaSuccess;
}

static bool start(struct device *device)
{
    struct cuda_device *cuda = cuda_of(device);
    if (!CUDA_CALL(device, cuInit, 0) || !CUDA_CALL(device, cuDeviceGet, &cuda->ordinal, 0) ||
        !describe(device) || !check_abilities(device)) {
        return false;
    }
    if (device->info.attributes[cudaDevAttrComputeMode] != cudaComputeModeDefault) {
        device_fail(device, cudaErrorDevicesUnavailable,
                    "The GPU is in an exclusive compute mode, and judging takes two contexts. Set "
                    "it back with `nvidia-smi -c DEFAULT`.");
        return false;
    }
    CUcontext context = NULL;
    CUdeviceptr base = 0;
    if (CUDA_CALL(device, cuDevicePrimaryCtxRetain, &context, cuda->ordinal) &&
        CUDA_CALL(device, cuCtxSetCurrent, context) &&
        CUDA_CALL(device, cuMemAddressReserve, &base, DEVICE_BYTES, 0, DEVICE_BASE, 0) &&
        base != DEVICE_BASE) {
        device_fail(device, cudaErrorMemoryAllocation,
                    "The driver would not reserve the judge's address range.");
    }
    return device->status == cudaSuccess && check_stream_waits(device);
}

bool device_open_cuda(struct device **device, struct error *err)
{
    AUTO_FREE struct cuda_device *cuda = memory_new(1, sizeof *cuda);
    cuda->base.operations = &operations;
    if (!cuda_driver_load(cuda, err)) {
        return false;
    }
    if (!start(&cuda->base)) {
        return error_set(err, ERROR_SYSTEM, "%s", cuda->base.failure);
    }
    *device = &TAKE(cuda)->base;
    return true;
}
