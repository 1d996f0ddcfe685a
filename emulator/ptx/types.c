#include "emulator/ptx/types.h"

#include <string.h>

#define MAX_VARIABLE_BYTES (1ULL << 40)
#define MAX_ALIGNMENT (64 * KIB)

#define ROW(name, bytes) [TYPE_##name] = {#name, bytes}
static const struct {
    const char *name;
    unsigned bytes;
} types[TYPE_COUNT] = {
    ROW(none, 0),   ROW(pred, 0),   ROW(b8, 1),     ROW(b16, 2),  ROW(b32, 4),  ROW(b64, 8),
    ROW(b128, 16),  ROW(u8, 1),     ROW(u16, 2),    ROW(u32, 4),  ROW(u64, 8),  ROW(s8, 1),
    ROW(s16, 2),    ROW(s32, 4),    ROW(s64, 8),    ROW(f32, 4),  ROW(f64, 8),  ROW(f16, 2),
    ROW(f16x2, 4),  ROW(bf16, 2),   ROW(bf16x2, 4), ROW(tf32, 4), ROW(e4m3, 1), ROW(e5m2, 1),
    ROW(e4m3x2, 2), ROW(e5m2x2, 2),
};

enum type type_named(struct slice name)
{
    for (enum type type = TYPE_pred; type < TYPE_COUNT; type++) {
        if (slice_is(name, types[type].name)) {
            return type;
        }
    }
    return TYPE_none;
}

unsigned type_bytes(enum type type)
{
    return types[type].bytes;
}

uint64_t type_literal(enum type type, struct number number)
{
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } from = {number.bits}, to = {0};
    bool integer = number.kind == NUMBER_INTEGER;
    if (type == TYPE_f32 && number.kind != NUMBER_SINGLE) {
        to.narrow = integer ? (float)(int64_t)number.bits : (float)from.wide;
        return to.bits;
    }
    if (type == TYPE_f64 && number.kind != NUMBER_DOUBLE) {
        to.wide = integer ? (double)(int64_t)number.bits : from.narrow;
        return to.bits;
    }
    return number.bits;
}

static bool read_dimensions(struct lexer *lexer, uint64_t *bytes)
{
    while (lexer_accept(lexer, "[")) {
        uint64_t count = 0;
        if (!slice_is(lexer->token, "]") &&
            !lexer_count(lexer, MAX_VARIABLE_BYTES / (*bytes ? *bytes : 1), &count)) {
            return false;
        }
        *bytes *= count;
        if (!lexer_accept(lexer, "]")) {
            return false;
        }
    }
    return true;
}

bool declaration_read(struct lexer *lexer, struct declaration *declaration)
{
    *declaration = (struct declaration){0};
    uint64_t alignment = 0;
    uint64_t elements = 1;
    bool pointer = false; // what follows .ptr describes the memory pointed to
    while (lexer->kind == TOKEN_DIRECTIVE) {
        struct slice word = lexer_next(lexer);
        enum type type = type_named((struct slice){word.start + 1, word.bytes - 1});
        uint64_t stated = 0;
        if (type) {
            declaration->type = type;
        } else if (slice_is(word, ".align") && lexer_count(lexer, MAX_ALIGNMENT, &stated)) {
            alignment = pointer ? alignment : stated;
        } else if (slice_is(word, ".v2") || slice_is(word, ".v4")) {
            elements = word.start[2] - '0';
        } else if (slice_is(word, ".attribute")) {
            lexer_skip_past(lexer, ")");
        } else if (slice_is(word, ".ptr")) {
            pointer = true;
        } else if (!pointer) {
            return false;
        }
    }
    declaration->bytes = elements * type_bytes(declaration->type);
    declaration->alignment = alignment ? alignment : declaration->bytes;
    if (!declaration->bytes || (alignment & (alignment - 1)) || lexer->kind != TOKEN_NAME) {
        return false;
    }
    declaration->name = lexer_next(lexer);
    return read_dimensions(lexer, &declaration->bytes);
}
