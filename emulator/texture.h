// A texture object: how the instruction `tex` samples global memory.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// These two are numbered as CUDA's are.
enum texel_kind {
    TEXEL_SIGNED,
    TEXEL_UNSIGNED,
    TEXEL_FLOAT,
};

enum texture_edge {
    EDGE_WRAP,
    EDGE_CLAMP,
    EDGE_MIRROR,
    EDGE_BORDER,
};

struct emulator_texture {
    uint64_t address;
    uint64_t pitch_bytes;
    uint32_t sides[2]; // in texels, and neither is 0
    uint8_t channels;  // 1, 2 or 4
    uint8_t channel_bytes;
    enum texel_kind kind;
    enum texture_edge edges[2];
    bool interpolates;
    bool scales_values;      // an integer becomes a float from 0, or -1, to 1
    bool scales_coordinates; // they run from 0 to 1
    float border[4];
};
