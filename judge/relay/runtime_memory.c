// The runtime's functions for memory. A copy goes by its addresses, whatever its `kind` says.
#include <string.h>

#include "judge/address_space.h"
#include "judge/relay/private.h"
#include "judge/relay/relay.h"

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

static cudaError_t copy_in_pieces(char *to, const char *from, size_t bytes, bool upload,
                                  struct relay_request request)
{
    cudaError_t status = cudaSuccess;
    for (size_t done = 0; done < bytes && status == cudaSuccess; done += RELAY_PAYLOAD_BYTES) {
        size_t piece = bytes - done < RELAY_PAYLOAD_BYTES ? bytes - done : RELAY_PAYLOAD_BYTES;
        struct relay_exchange exchange = {.payload = from + done,
                                          .answer_payload = to + done,
                                          .answer_payload_bytes = upload ? 0 : piece};
        request.call = upload ? RELAY_UPLOAD : RELAY_DOWNLOAD;
        request.payload_bytes = upload ? piece : 0;
        request.memory.to = (uintptr_t)to + done;
        request.memory.from = (uintptr_t)from + done;
        request.memory.bytes = piece;
        status = relay_send(request, &exchange);
    }
    return status;
}

static cudaError_t copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                        cudaStream_t stream, bool synchronous)
{
    if ((unsigned)kind > cudaMemcpyDefault) {
        return relay_result(cudaErrorInvalidMemcpyDirection);
    }
    if (bytes == 0) {
        return cudaSuccess;
    }
    // The executor explains a null pointer, as it does any address outside a buffer.
    bool to_device = !to || relay_is_on_device(to);
    bool from_device = !from || relay_is_on_device(from);
    struct relay_request request = {
        .call = RELAY_COPY,
        .stream = (uintptr_t)stream,
        .memory = {(uintptr_t)to, (uintptr_t)from, bytes, .synchronous = synchronous},
    };
    if (to_device != from_device) {
        return copy_in_pieces(to, from, bytes, to_device, request);
    }
    if (to_device) {
        return relay_send(request, NULL);
    }
    memmove(to, from, bytes);
    return cudaSuccess;
}

static cudaError_t fill(void *to, int value, size_t bytes, cudaStream_t stream, bool synchronous)
{
    return relay_send((struct relay_request){.call = RELAY_FILL,
                                             .stream = (uintptr_t)stream,
                                             .memory = {.to = (uintptr_t)to,
                                                        .bytes = bytes,
                                                        .byte = (uint8_t)value,
                                                        .synchronous = synchronous}},
                      NULL);
}

static cudaError_t copy_rows(char *to, size_t to_pitch, const char *from, size_t from_pitch,
                             size_t width, size_t height, enum cudaMemcpyKind kind,
                             cudaStream_t stream, bool synchronous)
{
    if (width > to_pitch || width > from_pitch) {
        return relay_result(cudaErrorInvalidPitchValue);
    }
    if (width == to_pitch && width == from_pitch) {
        return copy(to, from, width * height, kind, stream, synchronous);
    }
    cudaError_t status = cudaSuccess;
    for (size_t row = 0; row < height && status == cudaSuccess; row++) {
        status = copy(to + row * to_pitch, from + row * from_pitch, width, kind, stream,
                      synchronous && row + 1 == height);
    }
    return status;
}

static cudaError_t locate_symbol(const void *symbol, size_t bytes, size_t offset, void **address)
{
    const struct relay_symbol *variable = relay_variable_find(symbol);
    if (!variable) {
        return relay_result(cudaErrorInvalidSymbol);
    }
    if (offset > variable->bytes || bytes > variable->bytes - offset) {
        return relay_result(cudaErrorInvalidValue);
    }
    *address = (void *)(variable->value + offset);
    return cudaSuccess;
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
    // Member by member, since the struct is longer in some toolkits than in others.
    attributes->type = shared      ? cudaMemoryTypeManaged
                       : on_device ? cudaMemoryTypeDevice
                                   : cudaMemoryTypeUnregistered;
    attributes->device = on_device ? 0 : cudaInvalidDeviceId;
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

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    return copy(dst, src, count, kind, NULL, true);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return copy(dst, src, count, kind, stream, false);
}

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind)
{
    return copy_rows(dst, dpitch, src, spitch, width, height, kind, NULL, true);
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    return copy_rows(dst, dpitch, src, spitch, width, height, kind, stream, false);
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    return fill(devPtr, value, count, NULL, true);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    return fill(devPtr, value, count, stream, false);
}

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol)
{
    return locate_symbol(symbol, 0, 0, devPtr);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    const struct relay_symbol *variable = relay_variable_find(symbol);
    *size = variable ? variable->bytes : 0;
    return relay_result(variable ? cudaSuccess : cudaErrorInvalidSymbol);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset,
                               enum cudaMemcpyKind kind)
{
    void *address = NULL;
    cudaError_t status = locate_symbol(symbol, count, offset, &address);
    return status ? status : cudaMemcpy(address, src, count, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    void *address = NULL;
    cudaError_t status = locate_symbol(symbol, count, offset, &address);
    return status ? status : cudaMemcpyAsync(address, src, count, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    void *address = NULL;
    cudaError_t status = locate_symbol(symbol, count, offset, &address);
    return status ? status : cudaMemcpy(dst, address, count, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    void *address = NULL;
    cudaError_t status = locate_symbol(symbol, count, offset, &address);
    return status ? status : cudaMemcpyAsync(dst, address, count, kind, stream);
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

cudaError_t cudaHostGetDevicePointer(void **pDevice, void *pHost, unsigned int flags)
{
    *pDevice = pHost;
    return warpjudge_prefetch(pHost);
}

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t hStream)
{
    return allocate(devPtr, size, false);
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream)
{
    return release(devPtr, false, hStream);
}
