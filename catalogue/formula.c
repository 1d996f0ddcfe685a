// A formula is parsed by precedence climbing into steps for a stack machine.
#include "catalogue/formula.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "catalogue/random.h"

// Name, token, precedence (0 for a function), operand count, and the result from operands x.
// A token stands before any other that it starts with.
#define OPERATIONS(X)                                                                              \
    X(AT_MOST, "<=", 1, 2, x[0] <= x[1])                                                           \
    X(AT_LEAST, ">=", 1, 2, x[0] >= x[1])                                                          \
    X(EQUAL, "==", 1, 2, x[0] == x[1])                                                             \
    X(UNEQUAL, "!=", 1, 2, x[0] != x[1])                                                           \
    X(LESS, "<", 1, 2, x[0] < x[1])                                                                \
    X(GREATER, ">", 1, 2, x[0] > x[1])                                                             \
    X(ADD, "+", 2, 2, x[0] + x[1])                                                                 \
    X(SUBTRACT, "-", 2, 2, x[0] - x[1])                                                            \
    X(MULTIPLY, "*", 3, 2, x[0] * x[1])                                                            \
    X(DIVIDE, "/", 3, 2, x[0] / x[1])                                                              \
    X(REMAINDER, "%", 3, 2, fmod(x[0], x[1]))                                                      \
    X(NEGATE, "-", 0, 1, 0 - x[0])                                                                 \
    X(FLOOR, "floor", 0, 1, floor(x[0]))                                                           \
    X(CEIL, "ceil", 0, 1, ceil(x[0]))                                                              \
    X(ABS, "abs", 0, 1, fabs(x[0]))                                                                \
    X(SQRT, "sqrt", 0, 1, sqrt(x[0]))                                                              \
    X(LOG2, "log2", 0, 1, log2(x[0]))                                                              \
    X(SIN, "sin", 0, 1, sin(x[0]))                                                                 \
    X(COS, "cos", 0, 1, cos(x[0]))                                                                 \
    X(MIN, "min", 0, 2, fmin(x[0], x[1]))                                                          \
    X(MAX, "max", 0, 2, fmax(x[0], x[1]))                                                          \
    X(POW, "pow", 0, 2, pow(x[0], x[1]))                                                           \
    X(IF, "if", 0, 3, x[0] != 0 ? x[1] : x[2])                                                     \
    X(UNIFORM, "uniform", 0, 2, x[0] + (x[1] - x[0]) * random_next_share(&random->state))          \
    X(RANDOM, "random", 0, 1, share_of_key(random->seed, x[0]))

#define AS_CODE(name, token, precedence, operands, result) CODE_##name,
enum code {
    OPERATIONS(AS_CODE) CODE_NUMBER,
    CODE_NAME,
};

#define AS_ROW(name, token, precedence, operands, result) {token, precedence, operands},
static const struct {
    const char *token;
    int precedence;
    int operands;
} operations[CODE_NAME + 1] = {OPERATIONS(AS_ROW)};

#define PRECEDENCE_UNARY 4

struct step {
    enum code code;
    unsigned name;
    double number;
};

struct formula {
    const char *text; // follows the steps, in the same allocation
    uint32_t names;
    size_t step_count;
    struct step steps[];
};

struct parser {
    const char *at;
    const char *const *names;
    size_t name_count;
    uint32_t names_used;
    int depth;
    struct step steps[FORMULA_MAX_BYTES]; // each takes at least a byte of text
    size_t step_count;
    struct error *err;
};

static bool parse_expression(struct parser *parser, int least_precedence);

static void skip_spaces(struct parser *parser)
{
    parser->at += strspn(parser->at, " ");
}

static bool take(struct parser *parser, const char *token)
{
    skip_spaces(parser);
    if (!text_starts_with(parser->at, token)) {
        return false;
    }
    parser->at += strlen(token);
    return true;
}

static bool expected(struct parser *parser, const char *what)
{
    return *parser->at
               ? error_set(parser->err, ERROR_INVALID, "expected %s at \"%s\"", what, parser->at)
               : error_set(parser->err, ERROR_INVALID, "expected %s at the end", what);
}

static bool emit(struct parser *parser, struct step step)
{
    parser->steps[parser->step_count++] = step;
    return true;
}

static bool is_word(const char *known, const char *word, int length)
{
    return known && strncmp(known, word, length) == 0 && !known[length];
}

static bool parse_call(struct parser *parser, const char *word, int length)
{
    enum code code = 0;
    while (code < CODE_NUMBER && !is_word(operations[code].token, word, length)) {
        code++;
    }
    if (code == CODE_NUMBER) {
        return error_set(parser->err, ERROR_INVALID, "%.*s is not a function", length, word);
    }
    for (int left = operations[code].operands; left > 0; left--) {
        if (!parse_expression(parser, 1)) {
            return false;
        }
        if (!take(parser, left > 1 ? "," : ")")) {
            return expected(parser, left > 1 ? "\",\"" : "\")\"");
        }
    }
    return emit(parser, (struct step){.code = code});
}

static bool parse_word(struct parser *parser)
{
    const char *word = parser->at;
    while (isalnum((unsigned char)*parser->at) || *parser->at == '_') {
        parser->at++;
    }
    int length = (int)(parser->at - word);
    if (take(parser, "(")) {
        return parse_call(parser, word, length);
    }
    for (unsigned i = 0; i < parser->name_count; i++) {
        if (is_word(parser->names[i], word, length)) {
            parser->names_used |= 1U << i;
            return emit(parser, (struct step){.code = CODE_NAME, .name = i});
        }
    }
    return error_set(parser->err, ERROR_INVALID, "%.*s is not a name that may be used here", length,
                     word);
}

static bool parse_operand(struct parser *parser)
{
    if (take(parser, "-")) {
        return parse_expression(parser, PRECEDENCE_UNARY) &&
               emit(parser, (struct step){.code = CODE_NEGATE});
    }
    if (take(parser, "(")) {
        return parse_expression(parser, 1) && (take(parser, ")") || expected(parser, "\")\""));
    }
    if (isdigit((unsigned char)*parser->at)) {
        char *end;
        double number = strtod(parser->at, &end);
        parser->at = end;
        return emit(parser, (struct step){.code = CODE_NUMBER, .number = number});
    }
    if (isalpha((unsigned char)*parser->at) || *parser->at == '_') {
        return parse_word(parser);
    }
    return expected(parser, "a number, a name or \"(\"");
}

// CODE_NUMBER where no operator binds at least that tightly.
static enum code take_operator(struct parser *parser, int least_precedence)
{
    enum code code = 0;
    while (code < CODE_NUMBER && !(operations[code].precedence >= least_precedence &&
                                   take(parser, operations[code].token))) {
        code++;
    }
    return code;
}

static bool parse_expression(struct parser *parser, int least_precedence)
{
    if (++parser->depth > FORMULA_MAX_DEPTH) {
        return error_set(parser->err, ERROR_INVALID, "it is nested more than %d deep",
                         FORMULA_MAX_DEPTH);
    }
    if (!parse_operand(parser)) {
        return false;
    }
    for (enum code code; (code = take_operator(parser, least_precedence)) != CODE_NUMBER;) {
        if (!parse_expression(parser, operations[code].precedence + 1)) {
            return false;
        }
        emit(parser, (struct step){.code = code});
    }
    parser->depth--;
    return true;
}

bool formula_parse(const char *text, const char *const *names, size_t name_count,
                   struct formula **formula, struct error *err)
{
    BUG_UNLESS(name_count <= FORMULA_MAX_NAMES);
    size_t text_bytes = strlen(text);
    if (text_bytes > FORMULA_MAX_BYTES) {
        return error_set(err, ERROR_INVALID, "it is longer than %d bytes", FORMULA_MAX_BYTES);
    }
    struct parser parser = {.at = text, .names = names, .name_count = name_count, .err = err};
    if (!parse_expression(&parser, 1)) {
        return false;
    }
    if (*parser.at) {
        return expected(&parser, "an operator");
    }
    size_t step_bytes = parser.step_count * sizeof(struct step);
    struct formula *made = memory_new(1, sizeof *made + step_bytes + text_bytes + 1);
    made->names = parser.names_used;
    made->step_count = parser.step_count;
    memcpy(made->steps, parser.steps, step_bytes);
    made->text = memcpy(made->steps + made->step_count, text, text_bytes + 1);
    *formula = made;
    return true;
}

static double share_of_key(uint64_t seed, double key)
{
    // Adding 0 turns -0 into 0. The bits of small whole numbers differ only at the top, so they
    // are mixed before they meet the seed.
    key += 0;
    uint64_t state;
    memcpy(&state, &key, sizeof state);
    state = seed ^ (uint64_t)(random_next_share(&state) * 0x1p53);
    return random_next_share(&state);
}

#define AS_CASE(name, token, precedence, operands, result)                                         \
    case CODE_##name:                                                                              \
        return result;

static double perform(const struct step *step, const double *x, const double *values,
                      struct formula_random *random)
{
    switch (step->code) {
        OPERATIONS(AS_CASE)
    case CODE_NAME:
        return values[step->name];
    default:
        return step->number;
    }
}

double formula_evaluate(const struct formula *formula, const double *values)
{
    return formula_draw(formula, values, &(struct formula_random){0});
}

double formula_draw(const struct formula *formula, const double *values,
                    struct formula_random *random)
{
    // A level of nesting leaves at most two operands waiting.
    double stack[2 * FORMULA_MAX_DEPTH + 1] = {0};
    size_t height = 0;
    for (size_t i = 0; i < formula->step_count; i++) {
        height -= operations[formula->steps[i].code].operands;
        stack[height] = perform(&formula->steps[i], &stack[height], values, random);
        height++;
    }
    return stack[0];
}

bool formula_is_random(const struct formula *formula)
{
    bool random = false;
    for (size_t i = 0; i < formula->step_count; i++) {
        random |= formula->steps[i].code == CODE_UNIFORM || formula->steps[i].code == CODE_RANDOM;
    }
    return random;
}

uint32_t formula_names(const struct formula *formula)
{
    return formula ? formula->names : 0;
}

const char *formula_text(const struct formula *formula)
{
    return formula->text;
}
