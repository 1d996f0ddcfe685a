// The runtime's functions that allocate memory, or say what it is.
#include "base/address_space.h"
#include "judge/boxed/relay/private.h"
#include "judge/boxed/relay/relay.h"

#define PITCH_ALIGNMENT 512

static cudaError_t allocate(void **pointer, size_t bytes, bool host)
{
    if (!pointer) {
        return relay_result(cudaErrorInvalidValue);
    }
    struct relay_exchange exchange = {0};
    cudaError_t status = relay_send(
        (struct relay_request){.call = RELAY_ALLOCATE, .memory = {.bytes = bytes, .host = host}},
        &exchange);
    *pointer = (void *)exchange.answer.value;
    return status;
}

static cudaError_t release(void *pointer, bool only_host, cudaStream_t stream)
{
    return relay_send(
        (struct relay_request){.call = RELAY_FREE,
                               .stream = (uintptr_t)stream,
                               .memory = {.to = (uintptr_t)pointer, .host = only_host}},
        NULL);
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    return allocate(devPtr, size, false);
}

cudaError_t cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height)
{
    size_t bytes = 0;
    *pitch = round_up(width, PITCH_ALIGNMENT);
    return allocate(devPtr, __builtin_mul_overflow(*pitch, height, &bytes) ? SIZE_MAX : bytes,
                    false);
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pitchedDevPtr, struct cudaExtent extent)
{
    size_t rows = 0;
    *pitchedDevPtr = (struct cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
    return cudaMallocPitch(&pitchedDevPtr->ptr, &pitchedDevPtr->pitch, extent.width,
                           __builtin_mul_overflow(extent.height, extent.depth, &rows) ? SIZE_MAX
                                                                                      : rows);
}

cudaError_t cudaMallocHost(void **ptr, size_t size)
{
    return allocate(ptr, size, true);
}

cudaError_t cudaFree(void *devPtr)
{
    return release(devPtr, false, NULL);
}

cudaError_t cudaFreeHost(void *ptr)
{
    return release(ptr, true, NULL);
}

// Pinned and managed memory are one here, and both are reported as managed.
cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr)
{
    bool shared = address_is_host_shared((uintptr_t)ptr);
    bool on_device = relay_is_on_device(ptr);
    bool registered = relay_is_registered(ptr);
    // Member by member, since the struct is longer in some toolkits than in others.
    attributes->type = shared       ? cudaMemoryTypeManaged
                       : on_device  ? cudaMemoryTypeDevice
                       : registered ? cudaMemoryTypeHost
                                    : cudaMemoryTypeUnregistered;
    attributes->device = on_device || registered ? 0 : cudaInvalidDeviceId;
    attributes->devicePointer = on_device ? (void *)ptr : NULL;
    attributes->hostPointer = shared || !on_device ? (void *)ptr : NULL;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    struct relay_exchange exchange = {0};
    cudaError_t status = relay_send((struct relay_request){.call = RELAY_MEMORY_INFO}, &exchange);
    *free = exchange.answer.value;
    *total = exchange.answer.bytes;
    return status;
}

// Managed memory never moves here, so a prefetch has only to be valid.
cudaError_t warpjudge_prefetch(const void *memory)
{
    return relay_result(address_is_host_shared((uintptr_t)memory) ? cudaSuccess
                                                                  : cudaErrorInvalidValue);
}

// Flags choose among kinds of host memory, and there is one kind. Allocation is immediate and a
// free orders every stream, which is all that the stream-ordered pair promises and more.
#pragma GCC diagnostic ignored "-Wunused-parameter"

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned int flags)
{
    return allocate(devPtr, size, true);
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned int flags)
{
    return allocate(pHost, size, true);
}

// The device may always reach all of it, which is the most that attaching could allow.
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *devPtr, size_t length,
                                     unsigned int flags)
{
    return warpjudge_prefetch(devPtr);
}

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t hStream)
{
    return allocate(devPtr, size, false);
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream)
{
    return release(devPtr, false, hStream);
}

// The one pool keeps all that it has until the call of solve ends, whatever its threshold says.
static struct CUmemPoolHandle_st {
    uint64_t release_threshold_bytes;
} only_pool;

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *memPool, int device)
{
    *memPool = &only_pool;
    return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *memPool, int device)
{
    return cudaDeviceGetDefaultMemPool(memPool, device);
}

static cudaError_t check_pool(cudaMemPool_t pool)
{
    return relay_result(pool == &only_pool ? cudaSuccess : cudaErrorInvalidValue);
}

static cudaError_t check_attribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute)
{
    return attribute == cudaMemPoolAttrReleaseThreshold
               ? check_pool(pool)
               : relay_refuse("a memory pool's attributes, but for its release threshold");
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value)
{
    cudaError_t status = check_attribute(memPool, attr);
    if (status == cudaSuccess) {
        only_pool.release_threshold_bytes = *(uint64_t *)value;
    }
    return status;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value)
{
    cudaError_t status = check_attribute(memPool, attr);
    if (status == cudaSuccess) {
        *(uint64_t *)value = only_pool.release_threshold_bytes;
    }
    return status;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t minBytesToKeep)
{
    return check_pool(memPool);
}

cudaError_t cudaMallocFromPoolAsync(void **ptr, size_t size, cudaMemPool_t memPool,
                                    cudaStream_t stream)
{
    return check_pool(memPool) ?: allocate(ptr, size, false);
}
