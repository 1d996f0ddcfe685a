#include "judge/mutation/operators.h"

#include <stdlib.h>

#include "judge/mutation/site.h"
#include "protocol/record.h"

// A mutant is a small change.
#define LONGEST_EDIT_BYTES 400

#define NAME(constant, word) #word,
const char *const mutation_operator_names[] = {MUTATION_OPERATORS(NAME)};

#define FUNCTION(constant, word) mutate_##word,
static void (*const functions[])(const struct site *) = {MUTATION_OPERATORS(FUNCTION)};

void operators_find_edits(const struct tokens *tokens, struct edits *edits)
{
    for (enum mutation_operator visitor = 0; visitor < MUTATION_OPERATOR_COUNT; visitor++) {
        for (int at = 1; at <= tokens->last; at++) {
            const struct token *token = token_at(tokens, at);
            if (!token->fixed && (token->function || visitor == MUTATION_CONSTANT)) {
                functions[visitor](&(struct site){tokens, at, visitor, edits});
            }
        }
    }
}

void edits_free(struct edits *edits)
{
    FOR_ITEMS (edit, edits) {
        free(edit->text);
    }
    free(edits->items);
}

int span_bytes(const struct tokens *tokens, struct span span)
{
    const struct token *first = token_at(tokens, span.first);
    const struct token *last = token_at(tokens, span.last);
    return first->kind && last->kind && first <= last
               ? (int)(last->text - first->text) + last->bytes
               : 0;
}

void site_replace(const struct site *site, struct span span, const char *format, ...)
{
    int bytes = span_bytes(site->tokens, span);
    if (bytes == 0 || bytes > LONGEST_EDIT_BYTES) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = string_vformat(format, arguments);
    va_end(arguments);
    if (strlen(text) <= LONGEST_EDIT_BYTES) {
        *ITEMS_ADD(site->edits) = (struct edit){site->visitor, span, TAKE(text)};
    }
}

void site_swap(const struct site *site, const char *const pairs[][2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (token_is(site->tokens, site->at, pairs[i][0])) {
            site_replace(site, span_of(site->at), "%s", pairs[i][1]);
            return;
        }
    }
}

struct span span_inside(const struct tokens *tokens, int open)
{
    return (struct span){open + 1, token_at(tokens, open)->partner - 1};
}

struct span parameters_around(const struct tokens *tokens, int at)
{
    return span_inside(tokens, token_at(tokens, at)->function + 1);
}

struct span body_around(const struct tokens *tokens, int at)
{
    int after = parameters_around(tokens, at).last + 2;
    return span_inside(tokens, after + !token_is(tokens, after, "{"));
}

bool token_is_within(const struct tokens *tokens, int at, const char *choices)
{
    while ((at = token_at(tokens, at)->parent) && !token_is(tokens, at, "{")) {
        if (token_is(tokens, at, choices) || token_is(tokens, at - 1, choices)) {
            return true;
        }
    }
    return false;
}

struct loop loop_around(const struct tokens *tokens, int at)
{
    int open = token_at(tokens, at)->parent;
    int first = token_is(tokens, open - 1, "for") ? statement_end(tokens, open + 1) : 0;
    int second = first ? statement_end(tokens, first + 1) : 0;
    if (!second) {
        return (struct loop){0};
    }
    return (struct loop){{open + 1, first - 1},
                         {first + 1, second - 1},
                         {second + 1, span_inside(tokens, open).last}};
}

int rounding_in(const struct tokens *tokens, int open)
{
    int close = token_at(tokens, open)->partner;
    if (!token_is(tokens, open, "(") || !token_is(tokens, close + 1, "/")) {
        return 0;
    }
    const struct token *added = token_at(tokens, close - 1);
    const struct token *divisor = token_at(tokens, close + 2);
    if (added->kind == TOKEN_NUMBER && divisor->kind == TOKEN_NUMBER &&
        token_is(tokens, close - 2, "+")) {
        return strtol(added->text, NULL, 0) == strtol(divisor->text, NULL, 0) - 1 ? close - 2 : 0;
    }
    int sign = operand_before(tokens, close - 2, PRECEDENCE_ADD).first - 1;
    bool rounds = token_is(tokens, close - 1, "1") && token_is(tokens, close - 2, "-") &&
                  token_is(tokens, sign, "+") &&
                  token_equals(tokens, sign + 1, close + 2 + token_is(tokens, close + 2, "("));
    return rounds ? sign : 0;
}

bool site_is_dull(const struct site *site)
{
    const struct tokens *tokens = site->tokens;
    int at = site->at;
    struct span step = loop_around(tokens, at).step;
    int rounding = rounding_in(tokens, token_at(tokens, at)->parent);
    bool divides_rounded =
        rounding_in(tokens, token_at(tokens, at - 1)->partner) ||
        (token_is(tokens, at - 1, "/") && rounding_in(tokens, token_at(tokens, at - 2)->partner));
    return (step.first && at >= step.first) || (rounding && at >= rounding) || divides_rounded ||
           token_is_within(tokens, at, "<<< dim3 cudaMalloc cudaFuncSetAttribute");
}
