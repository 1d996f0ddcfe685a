// PTX text as tokens, read one ahead. Tokens point into the text, which must end with a NUL.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/attributes.h"

struct slice {
    const char *start;
    uint32_t bytes;
};

// The arguments of "%.*s".
#define SLICE_ARGUMENTS(slice) (int)((slice).bytes < 120 ? (slice).bytes : 120), (slice).start

struct slice slice_of(const char *text);
bool slice_is(struct slice slice, const char *text);

enum token_kind {
    TOKEN_END,
    TOKEN_NAME,      // with its dots: %tid.x, ld.shared::cta.u32
    TOKEN_DIRECTIVE, // one dot and one word
    TOKEN_NUMBER,
    TOKEN_STRING, // with its quotes
    TOKEN_MARK,   // any other character
};

// A copy of a lexer is a bookmark.
struct lexer {
    enum token_kind kind;
    struct slice token;
};

struct lexer lexer_start(const char *text);
// Returns the current token and moves past it.
struct slice lexer_next(struct lexer *lexer);
// Moves past the current token if it is `text`.
bool lexer_accept(struct lexer *lexer, const char *text);
// Moves past the next `mark`, or to the end.
void lexer_skip_past(struct lexer *lexer, const char *mark);
void lexer_skip_line(struct lexer *lexer);
// At "{", moves past its "}". False if there is none.
MUST_USE bool lexer_skip_braces(struct lexer *lexer);

struct number {
    enum {
        NUMBER_INTEGER,
        NUMBER_SINGLE,
        NUMBER_DOUBLE
    } kind;
    uint64_t bits;
};

// Reads a literal, with its sign. False, with nothing read, if there is none.
MUST_USE bool lexer_number(struct lexer *lexer, struct number *number);
// Reads an integer from 0 to `most`.
MUST_USE bool lexer_count(struct lexer *lexer, uint64_t most, uint64_t *count);
// Reads any run of "+ 4" and "- 4", and returns its sum.
uint64_t lexer_offset(struct lexer *lexer);
