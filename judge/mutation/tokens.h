// A CUDA source as tokens, with as much of its structure as brackets and precedence give. It is not
// preprocessed, and names are not looked up, so a few tokens may be taken for what they are not.
#pragma once

#include <stddef.h>

#include "base/error.h"

#define TOKENS_MAX 20000

enum token_kind {
    TOKEN_NONE, // before the first and after the last
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_QUOTED,
    TOKEN_SIGN,
};

// Of binary operators, from the loosest.
enum precedence {
    PRECEDENCE_NONE,
    PRECEDENCE_COMMA,
    PRECEDENCE_ASSIGN, // with ? and :
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_BITS,
    PRECEDENCE_EQUAL,
    PRECEDENCE_COMPARE,
    PRECEDENCE_SHIFT,
    PRECEDENCE_ADD,
    PRECEDENCE_MULTIPLY,
};

// Tokens are numbered from 1, and 0 stands for none. The brackets are ( [ { <<< and their partners.
struct token {
    enum token_kind kind;
    const char *text; // in the source
    int bytes;
    int line;
    int partner;  // of a bracket
    int parent;   // the innermost opening bracket around it
    int function; // the name of the function in whose body it is
    enum precedence precedence;
    bool on_device; // in a __global__ or __device__ function
    bool fixed;     // in a template's arguments, asm, sizeof or an assertion
};

struct tokens {
    struct token *items;
    int last;
};

// The first and the last of a run of tokens.
struct span {
    int first;
    int last;
};

// Comments and directives yield no tokens. `source` must outlive them. Fails with ERROR_INVALID,
// naming the line, on brackets that do not match, and with ERROR_TOO_LARGE past TOKENS_MAX.
MUST_USE bool tokens_scan(const char *source, struct tokens *tokens, struct error *err);
void tokens_free(struct tokens *tokens);
#define AUTO_TOKENS CLEANUP(tokens_free)

// These take any number, in range or not.
const struct token *token_at(const struct tokens *tokens, int at);
// Whether it is one of `choices`, which are separated by spaces.
bool token_is(const struct tokens *tokens, int at, const char *choices);
bool token_equals(const struct tokens *tokens, int at, int other);
bool token_is_type(const struct tokens *tokens, int at);
// The first in the span that is one of `choices`, or 0.
int span_find(const struct tokens *tokens, struct span span, const char *choices);

// What stands to one side of the token, as far as an operator of at most that precedence. The span
// is empty, with `last` below `first`, where nothing does.
struct span operand_before(const struct tokens *tokens, int at, enum precedence precedence);
struct span operand_after(const struct tokens *tokens, int at, enum precedence precedence);
// Whether a statement of a function starts here.
bool statement_starts(const struct tokens *tokens, int at);
// The first ; from here on at the same depth, or 0 if a closing bracket comes first.
int statement_end(const struct tokens *tokens, int at);
