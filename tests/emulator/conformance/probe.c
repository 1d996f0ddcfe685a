#include "tests/emulator/conformance/probe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "tests/emulator/random.h"

#define EDGES 32

static const struct kind {
    const char *name;
    int bits;
    int fraction_bits; // of a floating-point kind
    bool paired;
} kinds[PROBE_KINDS] = {
    {"i32", 32, 0, false},   {"i64", 64, 0, false},  {"i16", 16, 0, false},
    {"count", 32, 0, false}, {"f32", 32, 23, false}, {"f64", 64, 52, false},
    {"f16", 16, 10, false},  {"bf16", 16, 7, false}, {"f16x2", 16, 10, true},
    {"bf16x2", 16, 7, true},
};

static uint64_t integer_edge(int bits, int index)
{
    uint64_t top = 1ULL << (bits - 1);
    const uint64_t edges[EDGES / 2] = {0,           1,        2,         3,
                                       7,           0x7F,     0x80,      0xFF,
                                       0x7FFF,      0x800000, 0x1000001, 1ULL << bits / 2,
                                       top / 2 + 1, top - 2,  top - 1,   top / 3};
    return index % 2 ? ~edges[index / 2] : edges[index / 2];
}

static uint64_t count_edge(int index)
{
    static const uint32_t edges[EDGES] = {0,  1,  2,  3,  4,  5,   7,   8,   9,   12, 15,
                                          16, 17, 23, 24, 28, 30,  31,  32,  33,  40, 47,
                                          48, 62, 63, 64, 65, 127, 128, 200, 254, 255};
    return edges[index];
}

static uint64_t float_edge(const struct kind *kind, int index)
{
    uint64_t unit = 1ULL << kind->fraction_bits;
    uint64_t sign = 1ULL << (kind->bits - 1);
    uint64_t infinity = sign - unit;
    uint64_t one = sign / 2 - unit;
    uint64_t large = one + (kind->bits > 16 ? 31 : 12) * unit;
    const uint64_t edges[EDGES / 2] = {0,
                                       1,
                                       unit - 1,
                                       unit,
                                       one - unit,
                                       one - 1,
                                       one,
                                       one + 1,
                                       one + unit / 2,
                                       one + unit + unit / 4,
                                       large - 1,
                                       large,
                                       large + unit,
                                       infinity - 1,
                                       infinity,
                                       infinity + unit / 2 + 5};
    return edges[index / 2] | (index % 2 ? sign : 0);
}

// Mostly of like sizes, so that sums cancel and round; often with few bits, so that there are ties.
static uint64_t float_random(const struct kind *kind, uint64_t *seed)
{
    uint64_t unit = 1ULL << kind->fraction_bits;
    uint64_t sign = 1ULL << (kind->bits - 1);
    uint64_t bits = random_next(seed);
    uint64_t style = random_next(seed);
    if (style % 8 == 0) {
        return bits;
    }
    int spread = style % 8 < 3 && kind->fraction_bits != 10 ? 70 : 6;
    uint64_t exponent = sign / 2 / unit - 1 + (style >> 8) % (2 * spread) - spread;
    uint64_t fraction =
        bits % unit & -(1ULL << (style & 8 ? (style >> 32) % kind->fraction_bits : 0));
    return (bits & sign) | exponent * unit | fraction;
}

static uint64_t element(const struct kind *kind, int edge, uint64_t *seed)
{
    uint64_t bits = 0;
    if (kind->fraction_bits) {
        bits = edge >= 0 ? float_edge(kind, edge) : float_random(kind, seed);
    } else if (strcmp(kind->name, "count") == 0) {
        bits = edge >= 0 ? count_edge(edge) : random_next(seed) % 70;
    } else if (edge >= 0) {
        bits = integer_edge(kind->bits, edge);
    } else {
        uint64_t style = random_next(seed);
        bits = (int64_t)random_next(seed) >> (style & 1 ? (style >> 8) % 64 : 0);
    }
    return bits & ~0ULL >> (64 - kind->bits);
}

void probe_fill(struct probe_inputs *inputs)
{
    uint64_t seed = 1;
    for (int k = 0; k < PROBE_KINDS; k++) {
        for (int t = 0; t < PROBE_THREADS; t++) {
            int edges[PROBE_OPERANDS] = {t / EDGES, t % EDGES, (t / EDGES * 5 + t * 3) % EDGES};
            for (int i = 0; i < PROBE_OPERANDS; i++) {
                uint64_t word = element(&kinds[k], t < EDGES * EDGES ? edges[i] : -1, &seed);
                inputs->words[k][i][t] =
                    word | (kinds[k].paired ? element(&kinds[k], -1, &seed) << 16 : 0);
            }
        }
    }
}

bool probe_is_kernel(const char *probe)
{
    return !strchr(probe, ' ');
}

static const char prologue[] =
    ".version 8.3\n.target sm_90a\n.address_size 64\n"
    ".visible .entry probe(.param .u64 inputs, .param .u64 outputs) {\n"
    ".shared .align 8 .b8 slots[2048];\n"
    ".reg .b16 d16, t16; .reg .b32 d32, t32, slot; .reg .b64 d64, t64, cell, source;\n"
    ".reg .f64 df64; .reg .pred p, q, c_pred;\n"
    "mov.u32 t32, %tid.x; mov.u32 slot, slots; mad.lo.u32 slot, t32, 8, slot;\n"
    "mov.u32 d32, %ctaid.x; mad.lo.u32 t32, d32, 256, t32; mul.wide.u32 t64, t32, 8;\n"
    "ld.param.u64 source, [inputs]; add.u64 source, source, t64;\n"
    "ld.param.u64 cell, [outputs]; add.u64 cell, cell, t64;\n"
    "ld.global.u32 t32, [source+32768]; and.b32 t32, t32, 4; setp.ne.u32 c_pred, t32, 0;\n"
    "mov.b16 d16, 0; mov.b32 d32, 0; mov.b64 d64, 0; mov.b64 df64, 0;\n"
    "mov.pred p, 0; mov.pred q, 0;\n";

static const char epilogue[] =
    "selp.b64 t64, 0x100000000, 0, p; xor.b64 d64, d64, t64;\n"
    "selp.b64 t64, 0x200000000, 0, q; xor.b64 d64, d64, t64;\n"
    "cvt.u64.u16 t64, d16; xor.b64 d64, d64, t64; cvt.u64.u32 t64, d32; xor.b64 d64, d64, t64;\n"
    "setp.nan.f64 p, df64, df64; selp.b64 t64, 0x7FF8000000000000, df64, p;\n"
    "xor.b64 d64, d64, t64; st.global.u64 [cell], d64; ret;\n}\n";

void probe_write_module(const char *statements, struct buffer *ptx)
{
    buffer_puts(ptx, prologue);
    for (int k = 0; k < PROBE_KINDS; k++) {
        for (int i = 0; i < PROBE_OPERANDS; i++) {
            char name[16];
            int bits = kinds[k].paired ? 32 : kinds[k].bits;
            snprintf(name, sizeof name, "%c_%s", 'a' + i, kinds[k].name);
            if (strstr(statements, name)) {
                buffer_printf(ptx, ".reg .b%d %s; ld.global.b%d %s, [source+%d];\n", bits, name,
                              bits, name, (k * PROBE_OPERANDS + i) * PROBE_THREADS * 8);
            }
        }
    }
    buffer_printf(ptx, "%s;\n%s", statements, epilogue);
}

static uint64_t hash_of(const void *data, size_t bytes)
{
    uint64_t hash = 0xCBF29CE484222325;
    for (size_t i = 0; i < bytes; i++) {
        hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001B3;
    }
    return hash;
}

uint64_t probe_hash(const struct probe_outputs *outputs)
{
    return hash_of(outputs, sizeof *outputs);
}

int probe_sampled_thread(int sample)
{
    return sample < EDGES ? sample * EDGES + (sample * 7 + 12) % EDGES : PROBE_THREADS - sample;
}

void probe_dump(const char *probe, const struct probe_outputs *outputs)
{
    const char *folder = getenv("WARPJUDGE_PROBE_DUMP");
    if (!folder) {
        return;
    }
    AUTO_FREE char *path = string_format("%s/%.*s-%08x", folder, (int)strcspn(probe, " "), probe,
                                         (unsigned)hash_of(probe, strlen(probe)));
    struct error err;
    if (!file_write(path, outputs, sizeof *outputs, 0644, &err)) {
        fprintf(stderr, "%s\n", err.message);
    }
}
