#include "judge/mutation/repairs.h"

#include <stdlib.h>
#include <string.h>

#include "judge/mutation/site.h"
#include "protocol/record.h"

#define LONGEST_EXPRESSION_BYTES 400
#define LONGEST_LINE_BYTES 300
// The search takes a time that grows with the square of this.
#define MOST_TOKENS 5000
// Only so many tokens to each side of the line are looked at, and so many before each for names.
#define REACH_TOKENS 1000
#define ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>="
#define INTEGERS "int unsigned long short size_t uint int32_t uint32_t int64_t uint64_t"

static void propose_each(const struct site *site, const char *const pairs[][2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        site_swap(site, &pairs[i], 1);
    }
}

// A thread's place in the grid, or its stride, that lacks one of its parts.
static void complete_place(const struct site *site)
{
    const struct tokens *tokens = site->tokens;
    int at = site->at;
    if (!token_is(tokens, at, "threadIdx blockIdx blockDim gridDim") ||
        !token_is(tokens, at + 1, ".")) {
        return;
    }
    struct span name = {at, at + 2};
    struct span sum = operand_after(tokens, operand_before(tokens, at, PRECEDENCE_SHIFT).first - 1,
                                    PRECEDENCE_SHIFT);
    char axis = *token_at(tokens, at + 2)->text;
    bool has_block = span_find(tokens, sum, "blockIdx");
    bool has_thread = span_find(tokens, sum, "threadIdx");
    bool is_factor = token_is(tokens, at - 1, "*") || token_is(tokens, at + 3, "*");
    if (token_is(tokens, at, "threadIdx") && !has_block && !is_factor) {
        site_replace(site, name, "blockIdx.%c * blockDim.%c + threadIdx.%c", axis, axis, axis);
    } else if (token_is(tokens, at, "blockIdx") && !is_factor) {
        site_replace(site, name, "blockIdx.%c * blockDim.%c", axis, axis);
    } else if (token_is(tokens, at, "blockDim gridDim") && !is_factor && !has_block) {
        site_replace(site, name, "blockDim.%c * gridDim.%c", axis, axis);
    }
    if (token_is(tokens, at, "blockIdx") && !has_thread) {
        struct span last = span_of(operand_after(tokens, at, PRECEDENCE_ADD).last);
        site_replace(site, last, "%.*s + threadIdx.%c", SPAN_TEXT(tokens, last), axis);
    }
}

static void change_comparison(const struct site *site)
{
    static const char *const pairs[][2] = {{"<", "<="},  {"<=", "<"}, {">", ">="},  {">=", ">"},
                                           {"<", ">"},   {">", "<"},  {"==", "!="}, {"!=", "=="},
                                           {"&&", "||"}, {"||", "&&"}};
    if (token_at(site->tokens, site->at)->precedence) {
        propose_each(site, pairs, ARRAY_COUNT(pairs));
    }
}

static void change_number(const struct site *site)
{
    const struct tokens *tokens = site->tokens;
    const struct token *token = token_at(tokens, site->at);
    if (token->kind != TOKEN_NUMBER) {
        return;
    }
    struct span number = span_of(site->at);
    char *end;
    long value = strtol(token->text, &end, 10);
    if (token_is(tokens, site->at - 1, "=") && token_is(tokens, site->at + 1, "; ,") &&
        token_is(tokens, site->at, "0.0f 0.f 0.0")) {
        site_replace(site, number, "-INFINITY");
        site_replace(site, number, "1.0f");
    }
    if (end != token->text + token->bytes || value > INT16_MAX) {
        return;
    }
    if (value == 1 && token_at(tokens, site->at - 1)->precedence == PRECEDENCE_ADD &&
        token_at(tokens, site->at + 1)->precedence != PRECEDENCE_MULTIPLY) {
        site_replace(site, (struct span){site->at - 2, site->at}, "%.*s",
                     SPAN_TEXT(tokens, span_of(site->at - 2)));
    } else if (value > 0) {
        site_replace(site, number, "%ld", value - 1);
    }
    site_replace(site, number, "%ld", value + 1);
    if (value >= 4 && (value & (value - 1)) == 0) {
        site_replace(site, number, "%ld", value * 2);
        site_replace(site, number, "%ld", value / 2);
    }
}

static void shift_subscript(const struct site *site)
{
    const struct tokens *tokens = site->tokens;
    struct span last = span_of(site->at);
    if (token_is(tokens, site->at + 1, "]") && token_at(tokens, site->at)->kind != TOKEN_NUMBER) {
        site_replace(site, last, "%.*s - 1", SPAN_TEXT(tokens, last));
        site_replace(site, last, "%.*s + 1", SPAN_TEXT(tokens, last));
    }
}

static void change_operator(const struct site *site)
{
    static const char *const pairs[][2] = {{"+", "-"},     {"-", "+"},   {"*", "+"},   {"+", "*"},
                                           {"/", "%"},     {"*", "/"},   {"/", "*"},   {"%", "/"},
                                           {"<<", ">>"},   {">>", "<<"}, {"+=", "-="}, {"-=", "+="},
                                           {"= *=", "+="}, {"+=", "="},  {"&", "|"},   {"|", "&"}};
    if (token_at(site->tokens, site->at)->precedence) {
        propose_each(site, pairs, ARRAY_COUNT(pairs));
    }
}

static void change_word(const struct site *site)
{
    static const char *const axes[][2] = {{"y z", "x"}, {"x z", "y"}, {"y", "z"}};
    static const char *const words[][2] = {{"blockDim", "gridDim"},
                                           {"gridDim", "blockDim"},
                                           {"threadIdx", "blockIdx"},
                                           {"blockIdx", "threadIdx"},
                                           {"min", "max"},
                                           {"max", "min"},
                                           {"fminf", "fmaxf"},
                                           {"fmaxf", "fminf"},
                                           {"sinf", "cosf"},
                                           {"cosf", "sinf"},
                                           {"sqrtf", "rsqrtf"},
                                           {"rsqrtf", "sqrtf"},
                                           {"exp2f", "expf"},
                                           {"log2f log10f", "logf"},
                                           {"truncf ceilf", "floorf"},
                                           {"truncf floorf roundf", "rintf"},
                                           {"__shfl_up_sync", "__shfl_down_sync"},
                                           {"__shfl_down_sync", "__shfl_up_sync"},
                                           {"__shfl_up_sync __shfl_down_sync", "__shfl_xor_sync"}};
    if (token_is(site->tokens, site->at - 1, ".")) {
        propose_each(site, axes, ARRAY_COUNT(axes));
    } else {
        propose_each(site, words, ARRAY_COUNT(words));
    }
}

static bool declares_integer(const struct tokens *tokens, int name)
{
    if (token_at(tokens, name)->kind != TOKEN_WORD || !token_is(tokens, name + 1, "= , ) ;")) {
        return false;
    }
    int type = name - 1;
    for (int names = 0; token_is(tokens, type, ",") && names < 8; names++) {
        int first = operand_before(tokens, type, PRECEDENCE_COMMA).first;
        type =
            token_is(tokens, first - 1, ",") ? first - 1 : first + token_is(tokens, first, "const");
    }
    return token_is(tokens, type, INTEGERS);
}

// Whether the declaration has ended before the token, and its scope has not.
static bool is_in_scope(const struct tokens *tokens, int name, int at)
{
    int open = token_at(tokens, name)->parent;
    int end = token_at(tokens, open)->partner;
    if (token_is(tokens, open, "(")) {
        while (token_is(tokens, end + 1, "for if")) {
            end = token_at(tokens, end + 2)->partner ?: end + 1;
        }
        end = token_is(tokens, end + 1, "{") ? token_at(tokens, end + 1)->partner
                                             : statement_end(tokens, end + 1);
    }
    return operand_after(tokens, name, PRECEDENCE_COMMA).last < at && at < end;
}

// One whole number for another that the function has declared.
static void change_name(const struct site *site)
{
    const struct tokens *tokens = site->tokens;
    int at = site->at;
    if (token_at(tokens, at)->kind != TOKEN_WORD || token_is(tokens, at - 1, ". -> :: ++ --") ||
        token_is(tokens, at + 1, "( ++ -- " ASSIGNMENTS)) {
        return;
    }
    int names[24];
    size_t count = 0;
    bool is_integer = false;
    for (int name = at - 1; name > token_at(tokens, at)->function && name > at - REACH_TOKENS &&
                            count < ARRAY_COUNT(names);
         name--) {
        if (declares_integer(tokens, name) && is_in_scope(tokens, name, at)) {
            is_integer |= token_equals(tokens, name, at);
            names[count] = name;
            count += !token_equals(tokens, name, at);
        }
    }
    for (size_t i = 0; is_integer && i < count; i++) {
        site_replace(site, span_of(at), "%.*s", SPAN_TEXT(tokens, span_of(names[i])));
    }
}

// From the likeliest.
static void (*const finders[])(const struct site *) = {
    complete_place, change_comparison, change_number, change_operator,
    change_word,    shift_subscript,   change_name};

// In an expression, no name follows a name, a template's arguments, or a name and a unary * or &.
static bool is_declaration(const struct tokens *tokens, struct span span)
{
    for (int at = span.first; at < span.last; at = (token_at(tokens, at)->partner ?: at) + 1) {
        const struct token *token = token_at(tokens, at);
        const struct token *next = token_at(tokens, at + 1);
        bool ends_type =
            token->fixed ? token_is(tokens, at, "> >>") && !next->fixed : token->kind == TOKEN_WORD;
        bool starts_name = next->kind == TOKEN_WORD ||
                           (token_is(tokens, at + 1, "* & &&") && !next->precedence) ||
                           (token_is(tokens, at, "auto") && token_is(tokens, at + 1, "[ &&"));
        if (ends_type && starts_name) {
            return true;
        }
    }
    return false;
}

// The smallest expression around the edit that can be put in parentheses and keep its meaning. It
// is empty in a declaration, a type, or what is assigned to.
static struct span expression_around(const struct tokens *tokens, struct span edited)
{
    bool assigns = token_is(tokens, edited.first, ASSIGNMENTS);
    enum precedence bound = assigns ? PRECEDENCE_COMMA : PRECEDENCE_ASSIGN;
    int first = token_is(tokens, edited.first, ") ]") ? token_at(tokens, edited.first)->partner
                                                      : edited.first;
    struct span span = {operand_before(tokens, first, bound).first,
                        operand_after(tokens, edited.last, bound).last};
    bool in_list = token_is(tokens, span.first - 1, ",") &&
                   (assigns || !token_is(tokens, token_at(tokens, span.first)->parent, "("));
    bool is_statement = statement_starts(tokens, span.first);
    bool is_capture = assigns && span.first == edited.first;
    if (in_list || is_capture || is_declaration(tokens, span) || (is_statement && !assigns) ||
        token_is(tokens, span.last + 1, ASSIGNMENTS) ||
        span_bytes(tokens, span) > LONGEST_EXPRESSION_BYTES || span_find(tokens, span, "{")) {
        return (struct span){1, 0};
    }
    return span;
}

static struct byte_range range_of(const char *source, const struct tokens *tokens, struct span span)
{
    size_t start = (size_t)(token_at(tokens, span.first)->text - source);
    return (struct byte_range){start, start + (size_t)span_bytes(tokens, span)};
}

static struct byte_range line_around(const char *source, size_t offset)
{
    const char *before = memrchr(source, '\n', offset);
    return (struct byte_range){before ? (size_t)(before + 1 - source) : 0,
                               offset + strcspn(source + offset, "\n")};
}

static void add(const char *source, const struct tokens *tokens, const struct edit *edit,
                int unlikeliness, struct repairs *repairs)
{
    struct span span = expression_around(tokens, edit->replaced);
    struct repair repair = {token_at(tokens, edit->replaced.first)->line,
                            range_of(source, tokens, edit->replaced), .unlikeliness = unlikeliness};
    struct byte_range line = line_around(source, repair.replaced.start);
    if (span.last < span.first || repair.replaced.end > line.end ||
        line.end - line.start > LONGEST_LINE_BYTES) {
        return;
    }
    repair.expression = range_of(source, tokens, span);
    if (memchr(source + repair.expression.start, '#', (size_t)span_bytes(tokens, span))) {
        return;
    }
    AUTO_BUFFER struct buffer text = {0};
    for (int at = span.first; at <= span.last; at++) {
        if (at == edit->replaced.first) {
            buffer_printf(&text, "%s ", edit->text);
            at = edit->replaced.last;
        } else {
            buffer_printf(&text, "%.*s ", SPAN_TEXT(tokens, span_of(at)));
        }
    }
    repair.text = string_copy(edit->text);
    repair.new_expression = buffer_take(&text);
    *ITEMS_ADD(repairs) = repair;
}

static int by_likelihood(const void *left, const void *right)
{
    const struct repair *a = left;
    const struct repair *b = right;
    return a->unlikeliness - b->unlikeliness
               ?: (a->replaced.start > b->replaced.start) - (a->replaced.start < b->replaced.start)
               ?: strcmp(a->text, b->text);
}

static void repair_free(struct repair *repair)
{
    free(repair->text);
    free(repair->new_expression);
}

bool repairs_find(const char *source, int line, struct repairs *repairs, struct error *err)
{
    AUTO_TOKENS struct tokens tokens = {0};
    if (!tokens_scan(source, &tokens, err)) {
        return false;
    }
    if (tokens.last > MOST_TOKENS) {
        return true;
    }
    int middle = 1;
    while (middle < tokens.last && token_at(&tokens, middle)->line < line) {
        middle++;
    }
    for (int at = middle - REACH_TOKENS; at < middle + REACH_TOKENS; at++) {
        const struct token *token = token_at(&tokens, at);
        for (size_t i = 0; token->on_device && !token->fixed && i < ARRAY_COUNT(finders); i++) {
            AUTO_EDITS struct edits edits = {0};
            finders[i](&(struct site){&tokens, at, .edits = &edits});
            // The more that a token could become, the less likely is each.
            int unlikeliness = (int)((i + 1) * edits.count) * REACH_TOKENS + abs(at - middle);
            FOR_ITEMS (edit, &edits) {
                add(source, &tokens, edit, unlikeliness, repairs);
            }
        }
    }
    if (repairs->count) {
        qsort(repairs->items, repairs->count, sizeof *repairs->items, by_likelihood);
    }
    while (repairs->count > REPAIRS_MAX) {
        repair_free(&repairs->items[--repairs->count]);
    }
    return true;
}

void repairs_free(struct repairs *repairs)
{
    FOR_ITEMS (repair, repairs) {
        repair_free(repair);
    }
    free(repairs->items);
    *repairs = (struct repairs){0};
}

static char *splice(const struct repair *repair, const char *source, struct byte_range part)
{
    struct byte_range old = repair->replaced;
    return string_format("%.*s%s%.*s", (int)(old.start - part.start), source + part.start,
                         repair->text, (int)(part.end - old.end), source + old.end);
}

char *repair_apply(const struct repair *repair, const char *source)
{
    return splice(repair, source, (struct byte_range){0, strlen(source)});
}

char *repair_new_line(const struct repair *repair, const char *source)
{
    struct byte_range line = line_around(source, repair->replaced.start);
    line.start += strspn(source + line.start, " \t");
    return splice(repair, source, line);
}
