// Texture objects and tensor maps on the cuda back end. The driver checks what is left to check.
#include <string.h>
#include <texture_types.h>

#include "judge/boxed/device/cuda_driver.h"

static const struct {
    enum cudaChannelFormatKind kind;
    uint32_t bits;
    CUarray_format format;
} formats[] = {
    {cudaChannelFormatKindUnsigned, 8, CU_AD_FORMAT_UNSIGNED_INT8},
    {cudaChannelFormatKindUnsigned, 16, CU_AD_FORMAT_UNSIGNED_INT16},
    {cudaChannelFormatKindUnsigned, 32, CU_AD_FORMAT_UNSIGNED_INT32},
    {cudaChannelFormatKindSigned, 8, CU_AD_FORMAT_SIGNED_INT8},
    {cudaChannelFormatKindSigned, 16, CU_AD_FORMAT_SIGNED_INT16},
    {cudaChannelFormatKindSigned, 32, CU_AD_FORMAT_SIGNED_INT32},
    {cudaChannelFormatKindFloat, 16, CU_AD_FORMAT_HALF},
    {cudaChannelFormatKindFloat, 32, CU_AD_FORMAT_FLOAT},
};

static CUDA_RESOURCE_DESC resource_of(const struct texture_view *view, CUarray_format format)
{
    CUDA_RESOURCE_DESC resource;
    memset(&resource, 0, sizeof resource);
    if (view->height) {
        resource.resType = CU_RESOURCE_TYPE_PITCH2D;
        resource.res.pitch2D = (__typeof__(resource.res.pitch2D)){
            view->address, format, view->channels, view->width, view->height, view->pitch_bytes};
    } else {
        resource.resType = CU_RESOURCE_TYPE_LINEAR;
        resource.res.linear = (__typeof__(resource.res.linear)){view->address, format,
                                                                view->channels, view->pitch_bytes};
    }
    return resource;
}

cudaError_t cuda_texture_new(struct device *device, const struct texture_view *view,
                             uint64_t *texture)
{
    size_t row = 0;
    while (row < ARRAY_COUNT(formats) &&
           (formats[row].kind != view->channel_kind || formats[row].bits != view->channel_bits)) {
        row++;
    }
    if (row == ARRAY_COUNT(formats)) {
        return cudaErrorInvalidChannelDescriptor;
    }
    CUDA_RESOURCE_DESC resource = resource_of(view, formats[row].format);
    CUDA_TEXTURE_DESC sampling = {
        .addressMode = {view->address_modes[0], view->address_modes[1]},
        .filterMode = view->filter_mode,
        .flags = (view->read_mode == cudaReadModeElementType ? CU_TRSF_READ_AS_INTEGER : 0) |
                 (view->normalized_coordinates ? CU_TRSF_NORMALIZED_COORDINATES : 0),
    };
    memcpy(sampling.borderColor, view->border, sizeof view->border);
    CUtexObject made = 0;
    CUresult result = cuda_of(device)->cuTexObjectCreate(&made, &resource, &sampling, NULL);
    *texture = made;
    return (cudaError_t)result;
}

void cuda_texture_free(struct device *device, uint64_t texture)
{
    CUDA_CALL(device, cuTexObjectDestroy, texture);
}

cudaError_t cuda_tensor_map_encode(struct device *device, const struct tensor_view *view, void *map)
{
    CUtensorMap encoded = {0};
    CUresult result = cuda_of(device)->cuTensorMapEncodeTiled(
        &encoded, view->data_type, view->rank, (void *)view->address, view->sides,
        view->strides_bytes, view->box, view->element_strides, view->interleave, view->swizzle,
        view->l2_promotion, view->out_of_bounds_fill);
    memcpy(map, &encoded, TENSOR_MAP_BYTES);
    return (cudaError_t)result;
}
