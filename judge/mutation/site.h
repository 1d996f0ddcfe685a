// For the operators' own files: one token, at which an operator may propose edits.
#pragma once

#include "judge/mutation/operators.h"

struct site {
    const struct tokens *tokens;
    int at;
    enum mutation_operator visitor;
    struct edits *edits;
};

#define DECLARE_MUTATION_OPERATOR(constant, word) void mutate_##word(const struct site *site);
MUTATION_OPERATORS(DECLARE_MUTATION_OPERATOR)

// Proposes other text for the span, unless that is empty or long.
void site_replace(const struct site *site, struct span span, const char *format, ...)
    PRINTF_LIKE(3);
// Replaces the site's token by its partner in the first pair that starts with it.
void site_swap(const struct site *site, const char *const pairs[][2], size_t count);

// The source's text for a span, as the two arguments of "%.*s".
#define SPAN_TEXT(tokens, span) span_bytes(tokens, span), token_at(tokens, (span).first)->text
int span_bytes(const struct tokens *tokens, struct span span);

static inline struct span span_of(int at)
{
    return (struct span){at, at};
}

// What lies between an opening bracket and its partner.
struct span span_inside(const struct tokens *tokens, int open);
// Of the function that the token is in.
struct span parameters_around(const struct tokens *tokens, int at);
struct span body_around(const struct tokens *tokens, int at);
// Whether any bracket around the token is one of `choices`, or the parenthesis of a call of one.
bool token_is_within(const struct tokens *tokens, int at, const char *choices);

// The three parts of a for loop's head. They are all 0 for anything else.
struct loop {
    struct span start;
    struct span condition;
    struct span step;
};

// The loop in whose head the token is, and not in further brackets.
struct loop loop_around(const struct tokens *tokens, int at);
// Where `open` starts a division that rounds up, as in (n + 255) / 256 or (n + T - 1) / T, the sign
// that adds the rounding; or else 0.
int rounding_in(const struct tokens *tokens, int open);
// Whether a change here would most often be harmless, or make a loop endless: in a loop's step, in
// the rounding of a division, or in the shape of a launch.
bool site_is_dull(const struct site *site);
