// A package's reasons why mutants of one of its solutions are right: solutions/NAME.survivors.json.
#pragma once

#include "catalogue/problem.h"
#include "judge/mutation/mutants.h"
#include "protocol/record.h"

struct explanation {
    const char *function; // these four as in struct mutant
    const char *before;
    const char *after;
    int64_t nth; // 0 stands for 1
    const char *why;
};

struct explanations {
    struct explanation *items;
    size_t count;
};

extern const struct record_type explanation_type;

// There are none where there is no file. Fails with ERROR_INVALID, naming the file and the entry.
MUST_USE bool explanations_read(const struct problem *problem, const char *solution,
                                struct explanations *explanations, struct error *err);
void explanations_free(struct explanations *explanations);
// White space makes no difference.
bool explanation_names(const struct explanation *explanation, const struct mutant *mutant);
