// The runtime's functions that copy and fill. A copy goes by its addresses, whatever its `kind`
// says.
#include <cuda_runtime_api.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "judge/boxed/relay/relay.h"

// Rows of `width` bytes. A fill has no `from`.
struct block {
    char *to;
    size_t to_pitch;
    const char *from;
    size_t from_pitch;
    size_t width;
    size_t height;
};

static struct block run_of(void *to, const void *from, size_t bytes)
{
    return (struct block){to, bytes, from, bytes, bytes, 1};
}

static cudaError_t check_block(struct block *block)
{
    size_t bytes = 0;
    if (block->width > MIN(block->to_pitch, block->from_pitch)) {
        return relay_result(cudaErrorInvalidPitchValue);
    }
    if (block->width == MAX(block->to_pitch, block->from_pitch) &&
        !__builtin_mul_overflow(block->width, block->height, &bytes)) {
        *block = run_of(block->to, block->from, bytes);
    }
    bool fits = block->height <= UINT32_MAX && MAX(block->to_pitch, block->from_pitch) <= INT32_MAX;
    return relay_result(fits || block->height == 1 ? cudaSuccess : cudaErrorInvalidValue);
}

static struct relay_request request_for(enum relay_call call, struct block block,
                                        cudaStream_t stream, bool synchronous)
{
    return (struct relay_request){
        .call = call,
        .stream = (uintptr_t)stream,
        .memory = {(uintptr_t)block.to, (uintptr_t)block.from, block.width,
                   .synchronous = synchronous,
                   .rows = {block.height - 1, block.to_pitch, block.from_pitch}},
    };
}

static void copy_on_host(struct block block)
{
    for (size_t row = 0; row < block.height; row++) {
        memmove(block.to + row * block.to_pitch, block.from + row * block.from_pitch, block.width);
    }
}

// The piece fits in a payload, which holds its rows end to end.
static cudaError_t copy_piece(struct block piece, bool upload, cudaStream_t stream,
                              bool synchronous)
{
    size_t bytes = piece.width * piece.height;
    AUTO_FREE char *packed = piece.height > 1 ? memory_new(bytes, 1) : NULL;
    struct relay_request request =
        request_for(upload ? RELAY_UPLOAD : RELAY_DOWNLOAD, piece, stream, synchronous);
    if (upload) {
        if (packed) {
            copy_on_host((struct block){packed, piece.width, piece.from, piece.from_pitch,
                                        piece.width, piece.height});
        }
        request.payload_bytes = bytes;
        return relay_send(request, &(struct relay_exchange){.payload = packed ?: piece.from});
    }
    cudaError_t status =
        relay_send(request, &(struct relay_exchange){.answer_payload = packed ?: piece.to,
                                                     .answer_payload_bytes = bytes});
    if (packed && status == cudaSuccess) {
        copy_on_host((struct block){piece.to, piece.to_pitch, packed, piece.width, piece.width,
                                    piece.height});
    }
    return status;
}

static cudaError_t copy_in_pieces(struct block block, bool upload, cudaStream_t stream,
                                  bool synchronous)
{
    size_t rows = MAX(RELAY_PAYLOAD_BYTES / block.width, 1);
    cudaError_t status = cudaSuccess;
    for (size_t row = 0; row < block.height && !status; row += rows) {
        for (size_t done = 0; done < block.width && !status; done += RELAY_PAYLOAD_BYTES) {
            struct block piece = block;
            piece.to += row * block.to_pitch + done;
            piece.from += row * block.from_pitch + done;
            piece.width = MIN(block.width - done, RELAY_PAYLOAD_BYTES);
            piece.height = MIN(block.height - row, rows);
            status = copy_piece(piece, upload, stream, synchronous);
        }
    }
    return status;
}

static cudaError_t copy(struct block block, enum cudaMemcpyKind kind, cudaStream_t stream,
                        bool synchronous)
{
    if ((unsigned)kind > cudaMemcpyDefault) {
        return relay_result(cudaErrorInvalidMemcpyDirection);
    }
    cudaError_t status = check_block(&block);
    if (status || !block.width || !block.height) {
        return status;
    }
    // The executor explains a null pointer, as it does any address outside a buffer.
    bool to_device = !block.to || relay_is_on_device(block.to);
    bool from_device = !block.from || relay_is_on_device(block.from);
    if (to_device != from_device) {
        return copy_in_pieces(block, to_device, stream, synchronous);
    }
    if (to_device) {
        return relay_send(request_for(RELAY_COPY, block, stream, synchronous), NULL);
    }
    copy_on_host(block);
    return cudaSuccess;
}

static cudaError_t fill(void *to, size_t pitch, int value, size_t width, size_t height,
                        cudaStream_t stream, bool synchronous)
{
    struct block block = {to, pitch, NULL, pitch, width, height};
    if (check_block(&block) != cudaSuccess) {
        return relay_result(cudaErrorInvalidValue);
    }
    struct relay_request request = request_for(RELAY_FILL, block, stream, synchronous);
    request.memory.byte = (uint8_t)value;
    return width && height ? relay_send(request, NULL) : cudaSuccess;
}

static char *slice_of(struct cudaPitchedPtr memory, struct cudaPos at, size_t z)
{
    return (char *)memory.ptr + ((at.z + z) * memory.ysize + at.y) * memory.pitch + at.x;
}

static cudaError_t copy_slices(const struct cudaMemcpy3DParms *asked, cudaStream_t stream,
                               bool synchronous)
{
    if (asked->srcArray || asked->dstArray) {
        return relay_refuse("cudaMemcpy3D with arrays");
    }
    cudaError_t status = cudaSuccess;
    for (size_t z = 0; z < asked->extent.depth && !status; z++) {
        struct block slice = {slice_of(asked->dstPtr, asked->dstPos, z),
                              asked->dstPtr.pitch,
                              slice_of(asked->srcPtr, asked->srcPos, z),
                              asked->srcPtr.pitch,
                              asked->extent.width,
                              asked->extent.height};
        status = copy(slice, asked->kind, stream, synchronous);
    }
    return status;
}

static cudaError_t fill_slices(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                               cudaStream_t stream, bool synchronous)
{
    cudaError_t status = cudaSuccess;
    for (size_t z = 0; z < extent.depth && !status; z++) {
        status = fill(slice_of(to, (struct cudaPos){0}, z), to.pitch, value, extent.width,
                      extent.height, stream, synchronous);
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

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    return copy(run_of(dst, src, count), kind, NULL, true);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return copy(run_of(dst, src, count), kind, stream, false);
}

cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t count)
{
    return cudaMemcpyPeerAsync(dst, dstDevice, src, srcDevice, count, NULL);
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                size_t count, cudaStream_t stream)
{
    return cudaSetDevice(dstDevice | srcDevice)
               ?: cudaMemcpyAsync(dst, src, count, cudaMemcpyDefault, stream);
}

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind)
{
    return copy((struct block){dst, dpitch, src, spitch, width, height}, kind, NULL, true);
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    return copy((struct block){dst, dpitch, src, spitch, width, height}, kind, stream, false);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *p)
{
    return copy_slices(p, NULL, true);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *p, cudaStream_t stream)
{
    return copy_slices(p, stream, false);
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    return fill(devPtr, count, value, count, 1, NULL, true);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    return fill(devPtr, count, value, count, 1, stream, false);
}

cudaError_t cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width, size_t height)
{
    return fill(devPtr, pitch, value, width, height, NULL, true);
}

cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    return fill(devPtr, pitch, value, width, height, stream, false);
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr pitchedDevPtr, int value, struct cudaExtent extent)
{
    return fill_slices(pitchedDevPtr, value, extent, NULL, true);
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr pitchedDevPtr, int value,
                              struct cudaExtent extent, cudaStream_t stream)
{
    return fill_slices(pitchedDevPtr, value, extent, stream, false);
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
