// The runtime's functions for texture objects, and those of the driver's that go with tensor
// maps. A CUDA array here is pitched memory, which a texture samples in the same way.
#include <cuda.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "judge/boxed/relay/private.h"
#include "judge/boxed/relay/relay.h"

struct cudaArray {
    void *memory;
    size_t pitch_bytes;
    size_t width;
    size_t height;
    struct cudaChannelFormatDesc format;
};

static size_t texel_bytes(struct cudaChannelFormatDesc format)
{
    return (size_t)(format.x + format.y + format.z + format.w) / 8;
}

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind f)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, f};
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *desc,
                            size_t width, size_t height, unsigned int flags)
{
    if (flags != cudaArrayDefault) {
        return relay_refuse("arrays for surfaces or gathers");
    }
    AUTO_FREE struct cudaArray *made = memory_new(1, sizeof *made);
    *made = (struct cudaArray){.width = width, .height = height ?: 1, .format = *desc};
    cudaError_t status = cudaMallocPitch(&made->memory, &made->pitch_bytes,
                                         width * texel_bytes(*desc), made->height);
    *array = status ? NULL : TAKE(made);
    return status;
}

cudaError_t cudaFreeArray(cudaArray_t array)
{
    cudaError_t status = cudaFree(array ? array->memory : NULL);
    free(array);
    return status;
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                                size_t spitch, size_t width, size_t height,
                                enum cudaMemcpyKind kind)
{
    return cudaMemcpy2D((char *)dst->memory + hOffset * dst->pitch_bytes + wOffset,
                        dst->pitch_bytes, src, spitch, width, height, kind);
}

cudaError_t cudaMemcpy2DFromArray(void *dst, size_t dpitch, cudaArray_const_t src, size_t wOffset,
                                  size_t hOffset, size_t width, size_t height,
                                  enum cudaMemcpyKind kind)
{
    return cudaMemcpy2D(dst, dpitch, (char *)src->memory + hOffset * src->pitch_bytes + wOffset,
                        src->pitch_bytes, width, height, kind);
}

// The bytes run on from row to row.
cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                              size_t count, enum cudaMemcpyKind kind)
{
    size_t row_bytes = dst->width * texel_bytes(dst->format);
    cudaError_t status = relay_result(wOffset < row_bytes ? cudaSuccess : cudaErrorInvalidValue);
    for (size_t done = 0; done < count && !status;) {
        size_t x = (wOffset + done) % row_bytes;
        size_t width = MIN(row_bytes - x, count - done);
        size_t height = width == row_bytes ? (count - done) / row_bytes : 1;
        status = cudaMemcpy2DToArray(dst, x, hOffset + (wOffset + done) / row_bytes,
                                     (const char *)src + done, width, width, height, kind);
        done += width * height;
    }
    return status;
}

static struct texture_view view_of(struct cudaArray source)
{
    struct cudaChannelFormatDesc format = source.format;
    return (struct texture_view){
        .address = (uintptr_t)source.memory,
        .width = source.width,
        .height = source.height,
        .pitch_bytes = source.pitch_bytes,
        .channels = !!format.x + !!format.y + !!format.z + !!format.w,
        .channel_bits = format.x,
        .channel_kind = format.f,
    };
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *pTexObject,
                                    const struct cudaResourceDesc *pResDesc,
                                    const struct cudaTextureDesc *pTexDesc,
                                    const struct cudaResourceViewDesc *pResViewDesc)
{
    if (pResViewDesc || pResDesc->resType == cudaResourceTypeMipmappedArray || pTexDesc->sRGB) {
        return relay_refuse("textures with resource views, mipmaps or sRGB");
    }
    __typeof__(pResDesc->res) from = pResDesc->res;
    struct texture_view view = view_of(
        pResDesc->resType == cudaResourceTypeArray ? *from.array.array
        : pResDesc->resType == cudaResourceTypeLinear
            ? (struct cudaArray){from.linear.devPtr, from.linear.sizeInBytes, 0, 0,
                                 from.linear.desc}
            : (struct cudaArray){from.pitch2D.devPtr, from.pitch2D.pitchInBytes, from.pitch2D.width,
                                 from.pitch2D.height, from.pitch2D.desc});
    view.address_modes[0] = pTexDesc->addressMode[0];
    view.address_modes[1] = pTexDesc->addressMode[1];
    view.filter_mode = pTexDesc->filterMode;
    view.read_mode = pTexDesc->readMode;
    view.normalized_coordinates = pTexDesc->normalizedCoords;
    memcpy(view.border, pTexDesc->borderColor, sizeof view.border);
    struct relay_exchange exchange = {.payload = &view};
    cudaError_t status = relay_send(
        (struct relay_request){.call = RELAY_TEXTURE_CREATE, .payload_bytes = sizeof view},
        &exchange);
    *pTexObject = exchange.answer.value;
    return status;
}

// A queued kernel may still need it, so the executor destroys it when the call of solve is over.
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texObject)
{
    (void)texObject;
    return cudaSuccess;
}

CUresult cuInit(unsigned int Flags)
{
    return Flags ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *driverVersion)
{
    return (CUresult)cudaDriverGetVersion(driverVersion);
}

// The driver and the runtime give a failure the same number.
CUresult cuGetErrorString(CUresult error, const char **pStr)
{
    *pStr = cudaGetErrorString((cudaError_t)error);
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **pStr)
{
    *pStr = cudaGetErrorName((cudaError_t)error);
    return CUDA_SUCCESS;
}

CUresult cuTensorMapEncodeTiled(CUtensorMap *tensorMap, CUtensorMapDataType tensorDataType,
                                cuuint32_t tensorRank, void *globalAddress,
                                const cuuint64_t *globalDim, const cuuint64_t *globalStrides,
                                const cuuint32_t *boxDim, const cuuint32_t *elementStrides,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion l2Promotion, CUtensorMapFloatOOBfill oobFill)
{
    struct tensor_view view = {.address = (uintptr_t)globalAddress,
                               .data_type = tensorDataType,
                               .rank = tensorRank,
                               .interleave = interleave,
                               .swizzle = swizzle,
                               .l2_promotion = l2Promotion,
                               .out_of_bounds_fill = oobFill};
    for (size_t i = 0; i < tensorRank && i < TENSOR_MAX_RANK; i++) {
        view.sides[i] = globalDim[i];
        view.box[i] = boxDim[i];
        view.element_strides[i] = elementStrides[i];
        if (i > 0) {
            view.strides_bytes[i - 1] = globalStrides[i - 1];
        }
    }
    return (CUresult)relay_send(
        (struct relay_request){.call = RELAY_TENSOR_MAP, .payload_bytes = sizeof view},
        &(struct relay_exchange){&view, tensorMap, TENSOR_MAP_BYTES, {0}});
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **funcPtr,
                                             unsigned int cudaVersion, unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *driverStatus)
{
    (void)cudaVersion, (void)flags;
    bool served = strcmp(symbol, "cuTensorMapEncodeTiled") == 0;
    *funcPtr = served ? (void *)cuTensorMapEncodeTiled : NULL;
    if (driverStatus) {
        *driverStatus = served ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound;
    }
    return served ? cudaSuccess : relay_refuse(symbol);
}

cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **funcPtr, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *driverStatus)
{
    return cudaGetDriverEntryPointByVersion(symbol, funcPtr, CUDA_VERSION, flags, driverStatus);
}
