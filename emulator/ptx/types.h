// PTX's types and state spaces, and declarations that use them.
#pragma once

#include "emulator/ptx/lexer.h"

// Spelled as in PTX, so that tables can paste the names together.
enum type {
    TYPE_none,
    TYPE_pred,
    TYPE_b8,
    TYPE_b16,
    TYPE_b32,
    TYPE_b64,
    TYPE_b128,
    TYPE_u8,
    TYPE_u16,
    TYPE_u32,
    TYPE_u64,
    TYPE_s8,
    TYPE_s16,
    TYPE_s32,
    TYPE_s64,
    TYPE_f32,
    TYPE_f64,
    TYPE_f16,
    TYPE_f16x2,
    TYPE_bf16,
    TYPE_bf16x2,
    TYPE_tf32,
    TYPE_e4m3,
    TYPE_e5m2,
    TYPE_e4m3x2,
    TYPE_e5m2x2,
    TYPE_COUNT,
};

// TYPE_none where `name`, without its dot, is no type.
enum type type_named(struct slice name);
unsigned type_bytes(enum type type);
// The bits of a literal that is used as `type`.
uint64_t type_literal(enum type type, struct number number);

static inline bool type_is_signed(enum type type)
{
    return type >= TYPE_s8 && type <= TYPE_s64;
}

static inline bool type_is_integer(enum type type)
{
    return type >= TYPE_u8 && type <= TYPE_s64;
}

enum space {
    SPACE_GENERIC,
    SPACE_GLOBAL,
    SPACE_CONST,
    SPACE_SHARED,
    SPACE_LOCAL,
    SPACE_PARAM,
};

// Where a space, or the functions, appear among generic addresses: above any address of the host.
#define WINDOW_SHIFT 56
#define WINDOW_OF(space) ((uint64_t)(space) << WINDOW_SHIFT)
#define FUNCTION_WINDOW WINDOW_OF(SPACE_PARAM + 1)

struct declaration {
    struct slice name;
    enum type type;
    uint32_t alignment;
    uint64_t bytes; // 0 for name[]
};

// Reads what follows a state space: ".align 4 .b8 name[16]".
MUST_USE bool declaration_read(struct lexer *lexer, struct declaration *declaration);

static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & -alignment;
}
