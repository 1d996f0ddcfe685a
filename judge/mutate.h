// Mutation testing of one problem: judges mutants of a right solution as submissions, to find
// mistakes that the problem's cases and data let through.
#pragma once

#include "judge/judge.h"
#include "judge/mutation/report.h"

struct mutate_settings {
    const char *solution; // the NAME of solutions/NAME.accepted.cu
    size_t limit;         // of mutants to judge
    uint64_t seed;        // not 0
    // Of each job; may be NULL. Once it cancels one, the report has an error.
    const struct job_observer *observer;
    uint64_t arrival; // of each job
};

// A test that any number of slots can work on together. Which mutants it judges does not depend on
// how many do. The problem and the settings must outlive it.
struct mutation;

MUST_USE struct mutation *mutation_new(const struct problem *problem,
                                       const struct mutate_settings *settings);
// Judges mutants until none is left to start. Safe from any thread. Exactly one caller gets the
// report, which lasts as long as the mutation; the others get NULL.
const struct mutation_report *mutation_work(struct mutation *mutation, struct slot *slot);
void mutation_free(struct mutation **mutation);
#define AUTO_MUTATION CLEANUP(mutation_free)

// Reads the right solution of that name. Fails with ERROR_NOT_FOUND, naming those that there are.
MUST_USE bool mutation_read_solution(const struct problem *problem, const char *name,
                                     struct buffer *source, struct error *err);
