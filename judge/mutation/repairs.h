// The small edits of a source's device code that might undo a slip in it. Finding them needs no
// compiler, so some may not compile.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#define REPAIRS_MAX 400

struct byte_range {
    size_t start;
    size_t end;
};

struct repair {
    int line;
    struct byte_range replaced; // within that line
    char *text;
    struct byte_range expression; // around what is replaced; any two are nested or apart
    char *new_expression;         // on one line, without comments
    int unlikeliness;
    bool dropped; // for the caller, once it proves not to compile
};

struct repairs {
    struct repair *items;
    size_t count;
};

// The likeliest come first, and of equals those nearest to `line`. A very long source has none.
// Fails as tokens_scan does.
MUST_USE bool repairs_find(const char *source, int line, struct repairs *repairs,
                           struct error *err);
void repairs_free(struct repairs *repairs);
#define AUTO_REPAIRS CLEANUP(repairs_free)

// The whole source, and the one line without its indentation. The caller frees either.
MUST_USE char *repair_apply(const struct repair *repair, const char *source);
MUST_USE char *repair_new_line(const struct repair *repair, const char *source);
