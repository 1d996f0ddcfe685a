// Integers packed in a word: the SIMD video instructions, without selectors, and cvt.pack.
#include "emulator/instructions/lanes.h"

static int32_t part_of(uint32_t word, int bits, int index, bool is_signed)
{
    uint32_t top = word << (32 - bits * (index + 1));
    return is_signed ? (int32_t)top >> (32 - bits) : (int32_t)(top >> (32 - bits));
}

static uint32_t saturated_part(int32_t x, int bits, bool is_signed)
{
    int32_t most = (1 << (bits - is_signed)) - 1;
    return CLAMP(x, is_signed ? -most - 1 : 0, most) & ((1 << bits) - 1);
}

// It travels in an instruction's `offset`.
union video {
    struct {
        uint8_t operation; // in the order of the rows, and then of vset's comparisons
        uint8_t bits;
        bool is_signed[3]; // the result, a and b
        bool saturates;
        bool sums;
    };
    int64_t packed;
};

#define VIDEO_SET 6

static uint32_t video_result(union video v, uint32_t all_a, uint32_t all_b, uint32_t c)
{
    uint32_t result = v.sums ? c : 0;
    for (int i = 0; i < 32 / v.bits; i++) {
        int32_t a = part_of(all_a, v.bits, i, v.is_signed[1]);
        int32_t b = part_of(all_b, v.bits, i, v.is_signed[2]);
        const int32_t outcomes[] = {a + b,
                                    a - b,
                                    (a + b + (a + b >= 0)) >> 1,
                                    a > b ? a - b : b - a,
                                    LEAST(a, b),
                                    MOST(a, b),
                                    a == b,
                                    a != b,
                                    (a < b),
                                    a <= b,
                                    (a > b),
                                    a >= b};
        uint32_t x = outcomes[v.operation];
        x = v.saturates ? saturated_part((int32_t)x, v.bits, v.is_signed[0]) : x;
        result += v.sums ? x : (x & ((1U << v.bits) - 1)) << v.bits * i;
    }
    return result;
}

DEFINE_HANDLER(run_video, "", COSTLY, u32, u32, u32, u32,
               video_result((union video){.packed = in->offset}, a, b, c))

static void decode_video(struct decoder *d)
{
    struct slice mnemonic = {d->statement.opcode.start, strcspn(d->statement.opcode.start, "24")};
    union video v = {
        .operation =
            (row_find((struct slice){mnemonic.start, mnemonic.bytes + 1}) - packed_rows) / 2,
        .bits = mnemonic.start[mnemonic.bytes] == '2' ? 16 : 8,
        .saturates = take(d, "sat"),
        .sums = take(d, "add")};
    for (int i = v.operation == VIDEO_SET; i < 3; i++) {
        int sign = take_one_of(d, "u32 s32");
        v.is_signed[i] = require(d, sign >= 0) && sign;
    }
    if (v.operation == VIDEO_SET) {
        int comparison = take_one_of(d, "eq ne lt le gt ge");
        v.operation += require(d, comparison >= 0) ? comparison : 0;
    }
    row_decode(d,
               &(struct row){.run = run_video, .types = {TYPE_u32, TYPE_u32, TYPE_u32, TYPE_u32}});
    LIST_LAST(d->body.drafts)->in.offset = v.packed;
}

#define PACKED(bits, is_signed)                                                                    \
    (saturated_part(a, bits, is_signed) << (bits) | saturated_part(b, bits, is_signed))
#define PACK_ROWS(ROW, S, is_signed)                                                               \
    ROW(pack_##S##16, "cvt.pack.sat." #S "16.s32", COSTLY, u32, s32, s32, none,                    \
        PACKED(16, is_signed))                                                                     \
    ROW(pack_##S##8, "cvt.pack.sat." #S "8.s32.b32", COSTLY, u32, s32, s32, u32,                   \
        c << 16 | PACKED(8, is_signed))                                                            \
    ROW(pack_##S##4, "cvt.pack.sat." #S "4.s32.b32", COSTLY, u32, s32, s32, u32,                   \
        c << 8 | PACKED(4, is_signed))                                                             \
    ROW(pack_##S##2, "cvt.pack.sat." #S "2.s32.b32", COSTLY, u32, s32, s32, u32,                   \
        c << 4 | PACKED(2, is_signed))
#define ROWS(ROW) PACK_ROWS(ROW, u, false) PACK_ROWS(ROW, s, true)
ROWS(DEFINE_HANDLER)

#define VIDEO_ROWS(name)                                                                           \
    {name "2", .decode = decode_video},                                                            \
    {                                                                                              \
        name "4", .decode = decode_video                                                           \
    }
const struct row packed_rows[] = {
    VIDEO_ROWS("vadd"), VIDEO_ROWS("vsub"), VIDEO_ROWS("vavrg"), VIDEO_ROWS("vabsdiff"),
    VIDEO_ROWS("vmin"), VIDEO_ROWS("vmax"), VIDEO_ROWS("vset"),  ROWS(LIST_ROW){0},
};
