// Comparisons, and choices by them.
#include "emulator/instructions/minifloat.h"

// A comparison is the set of outcomes for which it holds.
enum {
    LESS = 1,
    EQUAL = 2,
    GREATER = 4,
    UNORDERED = 8,
};

// Each handler finds one relation; `mode` is all ones where its opposite is wanted.
#define RELATION(name, T, condition)                                                               \
    VECTOR_HANDLER(name##_##T)                                                                     \
    {                                                                                              \
        const in_##T *all_a = OPERAND(1);                                                          \
        const in_##T *all_b = OPERAND(2);                                                          \
        const in_##T *all_c = all_a;                                                               \
        uint32_t holds = LANES_WHERE(WITH_SOURCES(T, T, T, condition));                            \
        predicate_set(warp, in->operands[0], mask, holds ^ in->mode);                              \
    }
#define INTEGER_RELATIONS(T) RELATION(less, T, a < b) RELATION(equal, T, a == b)
#define FLOAT_RELATIONS(T)                                                                         \
    INTEGER_RELATIONS(T)                                                                           \
    RELATION(at_most, T, a <= b)                                                                   \
    RELATION(apart, T, (a < b) | (a > b))                                                          \
    RELATION(ordered, T, !isunordered(a, b))

INTEGER_RELATIONS(u16)
INTEGER_RELATIONS(u32)
INTEGER_RELATIONS(u64)
RELATION(less, s16, a < b)
RELATION(less, s32, a < b)
RELATION(less, s64, a < b)
FLOAT_RELATIONS(f32)
FLOAT_RELATIONS(f64)

// By type, then by the set of outcomes.
#define INTEGER_ENTRY(T, U) {[LESS] = less_##T, [EQUAL] = equal_##U}
#define FLOAT_ENTRY(T)                                                                             \
    {[LESS] = less_##T,                                                                            \
     [EQUAL] = equal_##T,                                                                          \
     [LESS | EQUAL] = at_most_##T,                                                                 \
     [LESS | GREATER] = apart_##T,                                                                 \
     [LESS | EQUAL | GREATER] = ordered_##T}
static handler *const relations[TYPE_COUNT][UNORDERED] = {
    [TYPE_b16] = INTEGER_ENTRY(u16, u16), [TYPE_b32] = INTEGER_ENTRY(u32, u32),
    [TYPE_b64] = INTEGER_ENTRY(u64, u64), [TYPE_u16] = INTEGER_ENTRY(u16, u16),
    [TYPE_u32] = INTEGER_ENTRY(u32, u32), [TYPE_u64] = INTEGER_ENTRY(u64, u64),
    [TYPE_s16] = INTEGER_ENTRY(s16, u16), [TYPE_s32] = INTEGER_ENTRY(s32, u32),
    [TYPE_s64] = INTEGER_ENTRY(s64, u64), [TYPE_f32] = FLOAT_ENTRY(f32),
    [TYPE_f64] = FLOAT_ENTRY(f64),
};

static void emit_comparison(struct decoder *d, enum type type, unsigned outcomes, value result,
                            value a, value b)
{
    bool is_float = type == TYPE_f32 || type == TYPE_f64;
    bool opposite = is_float ? outcomes & UNORDERED : __builtin_popcount(outcomes) == 2;
    require(d, is_float || outcomes < (LESS | EQUAL | GREATER));
    outcomes = (opposite ? ~outcomes : outcomes) % UNORDERED;
    bool mirrored = (outcomes & (LESS | GREATER)) == GREATER;
    handler *run = relations[type][mirrored ? outcomes ^ (LESS | GREATER) : outcomes];
    require(d, run != NULL);
    EMIT(d, run, 1, result, mirrored ? b : a, mirrored ? a : b)->mode = opposite ? ALL_LANES : 0;
}

UNARY_HANDLER(widen_f16, 0, f32, u32, f32_of_f16(a >> mode))
UNARY_HANDLER(widen_bf16, 0, f32, u32, f32_of_bf16(a >> mode))

// What setp and set share.
struct comparison {
    enum type type;
    unsigned outcomes;
    int combiner; // and, or, xor; or -1
    bool flushes;
    value sources[2];
    value other; // the predicate to combine with
};

static bool is_pair(enum type type)
{
    return type == TYPE_f16x2 || type == TYPE_bf16x2;
}

static struct comparison read_comparison(struct decoder *d)
{
    static const unsigned unsigned_outcomes[] = {LESS, LESS | EQUAL, GREATER, GREATER | EQUAL};
    struct comparison c = {.type = take_type(d), .combiner = take_one_of(d, "and or xor")};
    int outcomes = 1 + take_one_of(d, "lt eq le gt ne ge num nan ltu equ leu gtu neu geu");
    int spelled_unsigned = outcomes ? -1 : take_one_of(d, "lo ls hi hs");
    c.outcomes = spelled_unsigned >= 0 ? unsigned_outcomes[spelled_unsigned] : (unsigned)outcomes;
    require(d, spelled_unsigned < 0 || !type_is_signed(c.type));
    c.flushes =
        (c.type == TYPE_f32 || c.type == TYPE_f16 || c.type == TYPE_f16x2) && take(d, "ftz");
    for (int i = 0; i < 2; i++) {
        c.sources[i] = read_source(d, c.type);
        if (c.flushes) {
            c.sources[i] = c.type == TYPE_f32 ? emit_flushed(d, c.sources[i])
                                              : emit_flushed_half(d, c.type, c.sources[i]);
        }
    }
    if (c.combiner >= 0) {
        c.other = temporary(d, TYPE_pred);
        emit_named(d, "mov.pred", c.other, read_source(d, TYPE_pred), 0);
    }
    return c;
}

// The first result, or the second: a pair's upper half, or else the opposite of the first.
static void emit_result(struct decoder *d, const struct comparison *c, bool second, value result)
{
    static const char *const combiners[] = {"and.pred", "or.pred", "xor.pred"};
    enum type type = c->type;
    value sources[2] = {c->sources[0], c->sources[1]};
    if (type >= TYPE_f16 && type <= TYPE_bf16x2) {
        for (int i = 0; i < 2; i++) {
            sources[i] = temporary(d, TYPE_f32);
            EMIT(d, type <= TYPE_f16x2 ? widen_f16 : widen_bf16, 1, sources[i], c->sources[i])
                ->mode = second && is_pair(type) ? 16 : 0;
        }
        type = TYPE_f32;
    }
    value raw = c->combiner >= 0 ? temporary(d, TYPE_pred) : result;
    emit_comparison(d, type, c->outcomes, raw, sources[0], sources[1]);
    if (second && !is_pair(c->type)) {
        LIST_LAST(d->body.drafts)->in.mode ^= ALL_LANES;
    }
    if (c->combiner >= 0) {
        emit_named(d, combiners[c->combiner], result, raw, c->other);
    }
}

static void decode_setp(struct decoder *d)
{
    value results[2] = {read_result(d, TYPE_pred)};
    if (slice_is(d->lexer.token, "|")) {
        results[1] = read_second_result(d);
    }
    struct comparison c = read_comparison(d);
    // A result may be the statement's own guard, so that one is written last.
    bool second_first = results[1] && results[0] == d->statement.guard;
    for (int i = 0; i < (results[1] ? 2 : 1); i++) {
        emit_result(d, &c, i ^ second_first, results[i ^ second_first]);
    }
}

#define SELECT_HANDLER(T)                                                                          \
    VECTOR_HANDLER(select_##T)                                                                     \
    {                                                                                              \
        const in_##T *a = OPERAND(1);                                                              \
        const in_##T *b = OPERAND(2);                                                              \
        uint32_t chosen = predicate_get(warp, in->operands[3]);                                    \
        SET_LANES(0, T,                                                                            \
                  b[lane] ^ ((a[lane] ^ b[lane]) & -(in_##T)((chosen & lane_bit[lane]) != 0)));    \
    }
SELECT_HANDLER(u32)
SELECT_HANDLER(u64)

static void decode_set(struct decoder *d)
{
    static const uint32_t truths[TYPE_COUNT] = {
        [TYPE_u16] = ~0U,     [TYPE_s16] = ~0U,          [TYPE_u32] = ~0U,
        [TYPE_s32] = ~0U,     [TYPE_f32] = 0x3F800000,   [TYPE_f16] = 0x3C00,
        [TYPE_bf16] = 0x3F80, [TYPE_f16x2] = 0x3C003C00, [TYPE_bf16x2] = 0x3F803F80};
    enum type type = take_type(d);
    value result = read_result(d, type);
    struct comparison c = read_comparison(d);
    require(d, truths[type] != 0);
    int count = is_pair(c.type) ? 2 : 1;
    value parts[2];
    for (int i = 0; i < count; i++) {
        value holds = temporary(d, TYPE_pred);
        uint32_t truth = truths[type] & (count == 2 ? 0xFFFFU << 16 * i : ~0U);
        emit_result(d, &c, i, holds);
        parts[i] = count == 2 ? temporary(d, TYPE_u32) : result;
        EMIT(d, select_u32, 1, parts[i], constant(d, TYPE_u32, truth), constant(d, TYPE_u32, 0),
             holds);
    }
    if (count == 2) {
        emit_named(d, "or.i32", result, parts[0], parts[1]);
    }
}

static void decode_slct(struct decoder *d)
{
    enum type type = take_type(d);
    enum type tested = take_type(d);
    value result = read_result(d, type);
    value a = read_source(d, type);
    value b = read_source(d, type);
    value c = read_source(d, tested);
    value holds = temporary(d, TYPE_pred);
    c = tested == TYPE_f32 && take(d, "ftz") ? emit_flushed(d, c) : c;
    emit_comparison(d, tested, GREATER | EQUAL, holds, c, constant(d, tested, 0));
    EMIT(d, type_bytes(type) == 8 ? select_u64 : select_u32, 1, result, a, b, holds);
}

// `mode` has a bit for each class that passes.
HANDLER(test_class)
{
    uint32_t passed = 0;
    FOR_LANES_IN (lane, mask) {
        int class = in->bytes == 8 ? fpclassify(((double *)OPERAND(1))[lane])
                                   : fpclassify(((float *)OPERAND(1))[lane]);
        passed |= (in->mode >> class & 1) << lane;
    }
    predicate_set(warp, in->operands[0], mask, passed);
}

static void decode_testp(struct decoder *d)
{
    static const uint32_t classes[] = {1U << FP_ZERO | 1U << FP_SUBNORMAL | 1U << FP_NORMAL,
                                       1U << FP_INFINITE,
                                       ~(1U << FP_NAN),
                                       1U << FP_NAN,
                                       1U << FP_ZERO | 1U << FP_NORMAL,
                                       1U << FP_SUBNORMAL};
    int test = take_one_of(d, "finite infinite number notanumber normal subnormal");
    enum type type = take_type(d);
    if (require(d, test >= 0 && (type == TYPE_f32 || type == TYPE_f64))) {
        value result = read_result(d, TYPE_pred);
        value source = read_source(d, type);
        struct instruction *in = EMIT(d, test_class, 1, result, source);
        in->mode = classes[test];
        in->bytes = type_bytes(type);
    }
}

#define SELECT_ROW(name, T, run)                                                                   \
    {                                                                                              \
        name, run, .types = { TYPE_##T, TYPE_##T, TYPE_##T, TYPE_pred }                            \
    }
const struct row compare_rows[] = {
    SELECT_ROW("selp.i16", u16, select_u32), SELECT_ROW("selp.i32", u32, select_u32),
    SELECT_ROW("selp.i64", u64, select_u64), SELECT_ROW("selp.f32", f32, select_u32),
    SELECT_ROW("selp.f64", f64, select_u64), {"setp", .decode = decode_setp},
    {"set", .decode = decode_set},           {"slct", .decode = decode_slct},
    {"testp", .decode = decode_testp},       {0},
};
