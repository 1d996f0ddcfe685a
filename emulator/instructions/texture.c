// tex, in one and two dimensions. The handle of a texture object is 1 + its place in the launch's
// table.
#include "emulator/analysis/watch.h"
#include "emulator/instructions/minifloat.h"

#define CHANNELS 4
#define MAX_CORNERS 4
// A GPU keeps a filter's weights to 8 bits.
#define WEIGHT_STEPS 256
#define FARTHEST_TEXEL 0x1p40

// The operands, after a result for each channel. `count` is the number of coordinates, and `mode`
// says whether they are indices.
enum {
    TEX_HANDLE = CHANNELS,
    TEX_COORDINATES
};

// The two texels around a coordinate. One that is outside a border is -1.
struct neighbours {
    int64_t texels[2];
    double weights[2];
};

static int64_t texel_within(int64_t texel, int64_t side, enum texture_edge edge)
{
    int64_t folded = (texel % (2 * side) + 2 * side) % (2 * side);
    switch (edge) {
    case EDGE_WRAP:
        return folded % side;
    case EDGE_MIRROR:
        return folded < side ? folded : 2 * side - 1 - folded;
    case EDGE_CLAMP:
        return CLAMP(texel, 0, side - 1);
    default:
        return texel >= 0 && texel < side ? texel : -1;
    }
}

static struct neighbours neighbours_of(const struct emulator_texture *texture, int axis, double at)
{
    int64_t side = texture->sides[axis];
    enum texture_edge edge = texture->edges[axis];
    if (texture->scales_coordinates) {
        at *= (double)side;
    } else if (edge != EDGE_BORDER) {
        edge = EDGE_CLAMP;
    }
    at = isnan(at) ? 0 : CLAMP(at, -FARTHEST_TEXEL, FARTHEST_TEXEL);
    at -= texture->interpolates ? 0.5 : 0;
    int64_t first = (int64_t)floor(at);
    double weight =
        texture->interpolates ? rint((at - floor(at)) * WEIGHT_STEPS) / WEIGHT_STEPS : 0;
    return (struct neighbours){
        {texel_within(first, side, edge), texel_within(first + 1, side, edge)},
        {1 - weight, weight}};
}

static double channel_at(const struct emulator_texture *texture, const char *place)
{
    uint32_t bits = 0;
    memcpy(&bits, place, texture->channel_bytes);
    int unused = 32 - 8 * texture->channel_bytes;
    int32_t number = (int32_t)(bits << unused) >> unused;
    switch (texture->kind) {
    case TEXEL_FLOAT:
        return unused ? f32_of_f16(bits) : f32_of_bits(bits);
    case TEXEL_UNSIGNED:
        return texture->scales_values ? (double)bits / (UINT32_MAX >> unused) : bits;
    default:
        return texture->scales_values ? fmax((double)number / (INT32_MAX >> unused), -1) : number;
    }
}

// What a warp reads for one corner of its lanes' samples.
struct reads {
    uint32_t lanes;
    uint32_t bytes;
    uint64_t addresses[LANES];
};

static void sample_lane(struct warp *warp, const struct instruction *in, unsigned lane,
                        const uint32_t *operands, struct reads reads[MAX_CORNERS])
{
    const struct emulator_launch *launch = warp->grid->launch;
    uint64_t handle = ((uint64_t *)operand_at(warp, operands[TEX_HANDLE]))[lane];
    if (handle - 1 >= launch->texture_count) {
        warp_fault(warp, in, lane, EMULATOR_ILLEGAL_ADDRESS,
                   "read from a texture object that cudaCreateTextureObject did not make");
    }
    const struct emulator_texture *texture = &launch->textures[handle - 1];
    struct neighbours around[2] = {{.weights = {1}}, {.weights = {1}}};
    for (int axis = 0; axis < LEAST(in->count, 2); axis++) {
        uint32_t bits = ((uint32_t *)operand_at(warp, operands[TEX_COORDINATES + axis]))[lane];
        if (in->mode) {
            around[axis].texels[0] = texel_within((int32_t)bits, texture->sides[axis], EDGE_BORDER);
        } else {
            around[axis] = neighbours_of(texture, axis, f32_of_bits(bits));
        }
    }
    double sums[CHANNELS] = {-0.0, -0.0, -0.0, -0.0};
    uint32_t bytes = texture->channels * texture->channel_bytes;
    for (int corner = 0; corner < MAX_CORNERS; corner++) {
        int64_t x = around[0].texels[corner % 2];
        int64_t y = around[1].texels[corner / 2];
        double weight = around[0].weights[corner % 2] * around[1].weights[corner / 2];
        const char *place = NULL;
        if (weight > 0 && x >= 0 && y >= 0) {
            uint64_t address = texture->address + y * texture->pitch_bytes + x * bytes;
            place = access_checked(warp, in, lane, SPACE_GLOBAL, address, bytes, bytes, false);
            reads[corner].lanes |= 1U << lane;
            reads[corner].bytes = bytes;
            reads[corner].addresses[lane] = address;
        }
        for (int i = 0; weight > 0 && i < LEAST(texture->channels, CHANNELS); i++) {
            sums[i] += weight * (place ? channel_at(texture, place + i * texture->channel_bytes)
                                 : in->mode ? 0
                                            : texture->border[i]);
        }
    }
    // As on a GPU, the texture's format decides what a result's bits mean.
    bool floats = texture->kind == TEXEL_FLOAT || texture->scales_values;
    for (int i = 0; i < CHANNELS; i++) {
        ((uint32_t *)operand_at(warp, operands[i]))[lane] =
            floats ? bits_of_f32((float)sums[i])
                   : (uint32_t)(int64_t)fmin(fmax(sums[i], INT32_MIN), UINT32_MAX);
    }
}

HANDLER(sample)
{
    struct reads reads[MAX_CORNERS] = {0};
    FOR_LANES_IN (lane, mask) {
        sample_lane(warp, in, lane, &warp->grid->program->operands.items[in->all_operands], reads);
    }
    for (int corner = 0; warp->grid->watch && corner < MAX_CORNERS; corner++) {
        if (reads[corner].lanes) {
            watch_transfer(warp, in, reads[corner].lanes, reads[corner].addresses,
                           reads[corner].bytes, false);
        }
    }
}

static void decode_tex(struct decoder *d)
{
    // There are no mipmaps, so every level is the first.
    bool has_level = take(d, "level");
    int count = 1 + take_one_of(d, "1d 2d");
    require(d, count && take(d, "v4") && type_bytes(take_type(d)) == 4);
    enum type coordinate = take_type(d);
    require(d, coordinate == TYPE_f32 || coordinate == TYPE_s32);
    value operands[TEX_COORDINATES + 2];
    read_vector(d, TYPE_b32, true, operands, CHANNELS);
    require(d, next_is(d, "[") && lexer_accept(&d->lexer, "["));
    operands[TEX_HANDLE] = read_source(d, TYPE_b64);
    read_vector(d, coordinate, false, operands + TEX_COORDINATES, count);
    require(d, lexer_accept(&d->lexer, "]"));
    if (has_level) {
        read_source(d, coordinate);
    }
    struct instruction *in = emit_list(d, sample, CHANNELS, operands, TEX_COORDINATES + count);
    in->count = count;
    in->mode = coordinate == TYPE_s32;
}

const struct row texture_rows[] = {
    {"tex", .decode = decode_tex},
    {0},
};
