// Changes one thing about an examined call, to see whether its answer depends on that. It also
// notes where floats round, and where they cease to be finite.
#include <stdlib.h>

#include "emulator/analysis/examiner.h"

// Later lines are never named for their rounding.
#define COUNTED_LINES 4096
// For this many instructions past the limit, it looks for the outermost loop that goes round.
#define LOOP_SEARCH 100000
#define FLOAT_INFINITY 0x7F800000U

enum rounding_format {
    FORMAT_NONE,
    FORMAT_FLOAT,
    FORMAT_TF32,
    FORMAT_HALF, // or bfloat16
    FORMAT_HALF_PAIR,
    FORMAT_COUNT,
};

static const struct format {
    enum rounding_class class;
    uint32_t unit; // in the last place
    uint32_t sure; // a result with none of these bits is taken to be exact
} formats[FORMAT_COUNT] = {
    [FORMAT_FLOAT] = {ROUNDING_FLOAT, 1, 0xFF},
    [FORMAT_TF32] = {ROUNDING_NARROW, 1 << 13, INT32_MAX},
    [FORMAT_HALF] = {ROUNDING_NARROW, 1, INT16_MAX},
    [FORMAT_HALF_PAIR] = {ROUNDING_NARROW, 0x10001, INT16_MAX},
};

static bool is_word(const char *at, const char *end, const char *word)
{
    size_t length = strlen(word);
    return (size_t)(end - at) >= length && memcmp(at, word, length) == 0 &&
           (at + length == end || at[length] == '.');
}

// Of the result, which is the first type that an opcode names.
static enum rounding_format format_of(const struct origin *origin)
{
    static const char *const operations[] = {"add",  "sub",   "mul", "fma", "div",    "rcp",
                                             "sqrt", "rsqrt", "ex2", "lg2", "cvt.rn", "cvt.rna"};
    static const struct {
        const char *name;
        enum rounding_format format;
    } types[] = {{"f32", FORMAT_FLOAT}, {"tf32", FORMAT_TF32},       {"f16", FORMAT_HALF},
                 {"bf16", FORMAT_HALF}, {"f16x2", FORMAT_HALF_PAIR}, {"bf16x2", FORMAT_HALF_PAIR},
                 {"f64", FORMAT_NONE},  {"e4m3x2", FORMAT_NONE},     {"e5m2x2", FORMAT_NONE}};
    const char *at = origin->opcode.start;
    const char *end = at + origin->opcode.bytes;
    bool rounds = false;
    for (size_t i = 0; at && i < ARRAY_COUNT(operations); i++) {
        rounds |= is_word(at, end, operations[i]);
    }
    for (; rounds && origin->result_count == 1 && at < end; at++) {
        for (size_t i = 0; *at == '.' && i < ARRAY_COUNT(types); i++) {
            if (is_word(at + 1, end, types[i].name)) {
                return types[i].format;
            }
        }
    }
    return FORMAT_NONE;
}

void trials_begin_launch(struct examiner *examiner, const struct program *program)
{
    free(examiner->rounding_formats);
    examiner->rounding_formats = memory_new(program->code.count, 1);
    // A statement may be several instructions, of which the last gives its result.
    const struct origin *origins = program->origins.items;
    for (size_t pc = 0; pc + 1 < program->code.count; pc++) {
        if (origins[pc].opcode.start != origins[pc + 1].opcode.start) {
            examiner->rounding_formats[pc] = format_of(&origins[pc]);
        }
    }
    examiner->rounded.lanes = 0;
    examiner->loop = NULL;
}

static void see_results(struct examiner *examiner)
{
    struct rounded *rounded = &examiner->rounded;
    struct examination *found = &examiner->found;
    const struct format *format = &formats[rounded->format];
    FOR_LANES_IN (lane, rounded->lanes) {
        uint32_t *result = &rounded->results[lane];
        if (rounded->format == FORMAT_FLOAT && (*result & INT32_MAX) >= FLOAT_INFINITY) {
            int *first = *result == FLOAT_INFINITY ? &found->infinity_line : &found->nan_line;
            *first = *first || *result == (FLOAT_INFINITY | 1U << 31) ? *first : rounded->line;
        } else if (format->class == examiner->trial.rounding && (*result & format->sure)) {
            examiner->random = examiner->random * 6364136223846793005 + 1442695040888963407;
            // A zero in the other half of a pair must not wrap round.
            uint32_t unit = format->unit & (*result & 0x7FFF0000 ? UINT32_MAX : 0xFFFF);
            *result += examiner->random >> 63 ? unit : -unit;
        }
    }
    rounded->lanes = 0;
}

static void limit_instructions(struct warp *warp, const struct instruction *in, uint32_t mask)
{
    struct examiner *examiner = examiner_of(warp);
    uint64_t limit = examiner->trial.instructions;
    if (!limit || ++examiner->instructions < limit || !mask || in->flow != FLOW_BRANCH ||
        warp->grid->program->code.items + in->mode > in) {
        return;
    }
    if (!examiner->loop || in > examiner->loop ||
        examiner->instructions > limit + (uint64_t)2 * LOOP_SEARCH) {
        examiner->loop = in;
    }
    if (in == examiner->loop && examiner->instructions > limit + LOOP_SEARCH) {
        warp_fault(warp, in, __builtin_ctz(mask), EMULATOR_ENDLESS,
                   "was still going round this loop after %llu million instructions",
                   (unsigned long long)limit / 1000000);
    }
}

void trials_see_instruction(struct warp *warp, const struct instruction *in, uint32_t mask)
{
    struct examiner *examiner = examiner_of(warp);
    see_results(examiner);
    limit_instructions(warp, in, mask);
    enum rounding_format format = examiner->rounding_formats[in - warp->grid->program->code.items];
    if (!format) {
        return;
    }
    enum rounding_class class = formats[format].class;
    int line = watch_line(warp, in);
    examiner->roundings[class] =
        examiner->roundings[class] ?: memory_new(COUNTED_LINES, sizeof(uint64_t));
    examiner->roundings[class][line > 0 && line < COUNTED_LINES ? line : 0]++;
    if (!(in->operands[0] & OPERAND_CONSTANT)) {
        examiner->rounded = (struct rounded){operand_at(warp, in->operands[0]), mask, line, format};
    }
}

void trials_fill(const struct examiner *examiner, enum suspect_kind kind, int line, char *memory,
                 size_t bytes)
{
    const struct trial *trial = &examiner->trial;
    for (size_t i = 0; i < LEAST(trial->fill_count, TRIAL_MAX_FILLS); i++) {
        const struct trial_fill *fill = &trial->fills[i];
        for (size_t k = 0; fill->kind == kind && fill->line == line && k < bytes; k++) {
            memory[k] = (char)(fill->word >> ((uintptr_t)memory + k) % 4 * 8);
        }
    }
}

void trials_conclude(struct examiner *examiner)
{
    for (int class = 0; class < ROUNDING_CLASSES; class ++) {
        const uint64_t *counts = examiner->roundings[class];
        int *busiest = &examiner->found.rounding_lines[class];
        for (int line = 1; counts && line < COUNTED_LINES; line++) {
            *busiest = counts[line] > (*busiest ? counts[*busiest] : 0) ? line : *busiest;
        }
    }
}

void trials_free(struct examiner *examiner)
{
    free(examiner->rounding_formats);
    for (int class = 0; class < ROUNDING_CLASSES; class ++) {
        free(examiner->roundings[class]);
    }
}
