// Descriptions of memory for a GPU's texture units and its tensor memory accelerator. They are
// plain data, with CUDA's own numbers for each enumeration.
#pragma once

#include <stdint.h>

struct texture_view {
    uint64_t address;
    uint64_t width;  // in texels
    uint64_t height; // 0 for linear memory, which is fetched by index
    uint64_t pitch_bytes;
    uint32_t channels;
    uint32_t channel_bits;
    uint32_t channel_kind;
    uint32_t address_modes[2];
    uint32_t filter_mode;
    uint32_t read_mode;
    uint32_t normalized_coordinates;
    float border[4];
};

#define TENSOR_MAX_RANK 5
#define TENSOR_MAP_BYTES 128

// The arguments of cuTensorMapEncodeTiled.
struct tensor_view {
    uint64_t address;
    uint32_t data_type;
    uint32_t rank;
    uint64_t sides[TENSOR_MAX_RANK];
    uint64_t strides_bytes[TENSOR_MAX_RANK - 1];
    uint32_t box[TENSOR_MAX_RANK];
    uint32_t element_strides[TENSOR_MAX_RANK];
    uint32_t interleave;
    uint32_t swizzle;
    uint32_t l2_promotion;
    uint32_t out_of_bounds_fill;
};
