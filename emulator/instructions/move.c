// mov, with its packing and unpacking, and the conversions between address spaces.
#include "emulator/instructions/lanes.h"

#define BLEND(T)                                                                                   \
    FOR_LANES (lane) {                                                                             \
        in_##T chosen = -(in_##T)((mask & lane_bit[lane]) != 0);                                   \
        in_##T *kept = (in_##T *)to + lane;                                                        \
        *kept = (((const in_##T *)from)[lane] & chosen) | (*kept & ~chosen);                       \
    }

VECTORISED void lanes_blend(void *to, const void *from, uint32_t mask, size_t lane_bytes)
{
    if (lane_bytes == 8) {
        BLEND(u64)
    } else {
        BLEND(u32)
    }
}

// `mode` is the width of a part, or where it lies.
DEFINE_HANDLER(pack_narrow, "", 0, u32, u32, u32, none, (a & ((1U << mode) - 1)) | b << mode)
DEFINE_HANDLER(pack_wide, "", 0, u64, u32, u32, none, a | (uint64_t)b << 32)
UNARY_HANDLER(unpack_narrow, 0, u32, u32, a >> mode)
UNARY_HANDLER(unpack_wide, 0, u32, u64, a >> mode)

static void emit_pack(struct decoder *d, value result, value low, value high, unsigned part_bits)
{
    EMIT(d, part_bits == 32 ? pack_wide : pack_narrow, 1, result, low, high)->mode = part_bits;
}

// The type of each of `count` parts.
static enum type part_type(struct decoder *d, enum type whole, int count)
{
    bool fits = (count == 2 || count == 4) && type_bytes(whole) >= (unsigned)count;
    return require(d, fits) && type_bytes(whole) == 4U * count ? TYPE_b32 : TYPE_b16;
}

static void decode_unpack(struct decoder *d, enum type type)
{
    int count = vector_length(d);
    enum type part = part_type(d, type, count);
    value parts[4];
    if (d->statement.failed) {
        return;
    }
    read_vector(d, part, true, parts, count);
    value source = read_source(d, type);
    for (int i = count; i-- > 0;) {
        EMIT(d, type_bytes(type) == 8 ? unpack_wide : unpack_narrow, 1, parts[i], source)->mode =
            i * 8 * type_bytes(type) / count;
    }
}

static void decode_pack(struct decoder *d, enum type type, value result)
{
    int count = vector_length(d);
    enum type part = part_type(d, type, count);
    value parts[4];
    if (d->statement.failed) {
        return;
    }
    read_vector(d, part, false, parts, count);
    unsigned half_bits = 4 * type_bytes(type);
    for (int i = 0; count == 4 && i < 2; i++) {
        value half = temporary(d, TYPE_b32);
        emit_pack(d, half, parts[2 * i], parts[2 * i + 1], half_bits / 2);
        parts[i] = half;
    }
    emit_pack(d, result, parts[0], parts[1], half_bits);
}

// Where the source is a temporary that was just computed, computes it in the result instead.
static void emit_move(struct decoder *d, enum type type, value result, value source)
{
    bool fresh = !(source & OPERAND_CONSTANT) && source && d->body.drafts.count &&
                 d->body.registers.items[source / 2].temporary;
    const struct draft *last = fresh ? LIST_LAST(d->body.drafts) : NULL;
    if (last && last->result_count == 1 && d->body.values.items[last->in.all_operands] == source) {
        d->body.values.items[last->in.all_operands] = result;
    } else {
        emit_named(d, type_bytes(type) == 8 ? "cvt.u64.u64" : "cvt.u32.u32", result, source, 0);
        LIST_LAST(d->body.drafts)->copies = true;
    }
}

static void decode_mov(struct decoder *d)
{
    enum type type = take_type(d);
    if (next_is(d, "{")) {
        decode_unpack(d, type);
        return;
    }
    value result = read_result(d, type);
    if (next_is(d, "{")) {
        decode_pack(d, type, result);
    } else {
        emit_move(d, type, result, read_source(d, type));
    }
}

static void decode_cvta(struct decoder *d)
{
    bool to_space = take(d, "to");
    enum space space = take_space(d);
    require(d, space != SPACE_GENERIC && take(d, "u64"));
    value result = read_result(d, TYPE_u64);
    value source = read_source(d, TYPE_u64);
    if (space < SPACE_SHARED) {
        emit_move(d, TYPE_u64, result, source);
    } else {
        emit_named(d, to_space ? "sub.i64" : "add.i64", result, source,
                   constant(d, TYPE_u64, WINDOW_OF(space)));
    }
}

HANDLER(is_in_space)
{
    const uint64_t *addresses = OPERAND(1);
    uint32_t inside = 0;
    FOR_LANES_IN (lane, mask) {
        uint64_t window = addresses[lane] >> WINDOW_SHIFT;
        if (window < SPACE_SHARED) {
            bool constant = span_find(warp, SPACE_GLOBAL, addresses[lane], false).bytes &&
                            !span_find(warp, SPACE_GLOBAL, addresses[lane], true).bytes;
            window = constant ? SPACE_CONST : SPACE_GLOBAL;
        }
        inside |= (uint32_t)(window == in->space) << lane;
    }
    predicate_set(warp, in->operands[0], mask, inside);
}

static void decode_isspacep(struct decoder *d)
{
    enum space space = take_space(d);
    require(d, space != SPACE_GENERIC);
    value result = read_result(d, TYPE_pred);
    value address = read_source(d, TYPE_u64);
    EMIT(d, is_in_space, 1, result, address)->space = space;
}

const struct row move_rows[] = {
    {"mov", .decode = decode_mov},
    {"cvta", .decode = decode_cvta},
    {"isspacep", .decode = decode_isspacep},
    {0},
};
