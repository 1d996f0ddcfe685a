#include "judge/boxed/device/emulated_textures.h"

#include <texture_types.h>

#include "base/address_space.h"

#define PITCH_ALIGNMENT 32
#define MAX_LINEAR_TEXELS (1U << 28)
#define MAX_WIDTH 131072
#define MAX_HEIGHT 65536

static cudaError_t check_format(const struct texture_view *view)
{
    bool floats = view->channel_kind == cudaChannelFormatKindFloat;
    bool scaled = view->read_mode != cudaReadModeElementType;
    uint32_t bits = view->channel_bits;
    if (view->channel_kind > cudaChannelFormatKindFloat ||
        (view->channels != 1 && view->channels != 2 && view->channels != 4) ||
        (bits != 32 && bits != 16 && (bits != 8 || floats))) {
        return cudaErrorInvalidChannelDescriptor;
    }
    if (scaled && !floats && bits == 32) {
        return cudaErrorInvalidNormSetting;
    }
    bool blends_integers = view->height && view->filter_mode && !floats && !scaled;
    return blends_integers ? cudaErrorInvalidFilterSetting : cudaSuccess;
}

cudaError_t texture_of_view(const struct texture_view *view, struct emulator_texture *texture)
{
    cudaError_t status = check_format(view);
    if (status != cudaSuccess) {
        return status;
    }
    uint64_t fitting = view->pitch_bytes / (view->channels * view->channel_bits / 8);
    bool shaped = view->height
                      ? view->width && view->width <= fitting && view->width <= MAX_WIDTH &&
                            view->height <= MAX_HEIGHT && view->pitch_bytes % PITCH_ALIGNMENT == 0
                      : fitting && fitting <= MAX_LINEAR_TEXELS;
    if (!shaped || !view->address || view->address % BUFFER_ALIGNMENT ||
        (view->address_modes[0] | view->address_modes[1]) > cudaAddressModeBorder) {
        return cudaErrorInvalidValue;
    }
    *texture = (struct emulator_texture){
        .address = view->address,
        .pitch_bytes = view->pitch_bytes,
        .sides = {view->height ? view->width : fitting, view->height ?: 1},
        .channels = view->channels,
        .channel_bytes = view->channel_bits / 8,
        .kind = view->channel_kind,
        .edges = {view->address_modes[0], view->address_modes[1]},
        .interpolates = view->height && view->filter_mode,
        .scales_values = view->read_mode != cudaReadModeElementType,
        .scales_coordinates = view->height && view->normalized_coordinates,
        .border = {view->border[0], view->border[1], view->border[2], view->border[3]},
    };
    return cudaSuccess;
}
