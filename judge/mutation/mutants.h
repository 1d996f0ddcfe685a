// The mutants of a source: copies that each have one small mistake. Making them needs no compiler
// and no device, and the same source always gives the same ones in the same order.
#pragma once

#include "judge/mutation/operators.h"

struct mutant {
    enum mutation_operator made_by;
    int line;
    // These four name it, wherever its lines move to.
    char *function; // "" outside any
    char *before;   // its lines as one, without comments
    char *after;
    int nth; // from 1, among the places in the function that have this change
    // A hash of those, for a file's name.
    char id[9];

    size_t offset; // of the bytes that it replaces
    size_t bytes;
    char *text;
};

struct mutants {
    struct mutant *items;
    size_t count;
};

// The operators take turns in the list, so that any first part of it is a fair sample. Fails as
// tokens_scan does.
MUST_USE bool mutants_make(const char *source, struct mutants *mutants, struct error *err);
void mutants_free(struct mutants *mutants);
#define AUTO_MUTANTS CLEANUP(mutants_free)

// The mutant's whole source, which the caller frees. The changed line keeps its number.
MUST_USE char *mutant_apply(const struct mutant *mutant, const char *source);
