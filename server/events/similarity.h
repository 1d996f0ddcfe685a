// How alike two sources are. Layout, comments, literals, the names that the author chose and
// whatever the starter has are all ignored; what is left is compared in runs of tokens.
#pragma once

#include <stdint.h>

#include "base/json.h"
#include "protocol/language.h"

#define SIMILARITY_RUN_TOKENS 20
#define SIMILARITY_MAX_TOKENS 8192

struct source_token {
    uint64_t kind;
    uint64_t run; // the hash of the run that starts here
    int line;
};

struct likeness {
    struct source_token *tokens;
    size_t token_count;
    uint64_t *runs; // sorted, each once
    size_t run_count;
};

// `starter` may be NULL.
void likeness_make(const char *source, enum language language, const struct likeness *starter,
                   struct likeness *likeness);
void likeness_free(struct likeness *likeness);
#define AUTO_LIKENESS CLEANUP(likeness_free)

// Whether a source is the original again, with another layout, other comments or other names. An
// original that is short enough for two people to write alike must be there with its comments.
bool source_is_copy(const char *source, const char *original, enum language language);

// The share of the shorter one's runs that the other has too.
double likeness_share(const struct likeness *a, const struct likeness *b);
// Adds `matches`: the lines of each passage that they have in common.
void likeness_add_matches(const struct likeness *a, const struct likeness *b, cJSON *into);
