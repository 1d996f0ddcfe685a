// What mutation testing found in one problem.
#pragma once

#include "judge/mutation/explanations.h"
#include "protocol/verdict.h"

enum mutant_outcome {
    MUTANT_REJECTED,
    MUTANT_TIMED_OUT, // at a submission's limit, or sooner in the first case
    MUTANT_EXPLAINED, // accepted, and the package says why it is right
    MUTANT_SURVIVED,
    MUTANT_OUTCOME_COUNT,
};

struct judged_mutant {
    const char *id; // these seven as in struct mutant
    enum mutation_operator made_by;
    int64_t line;
    const char *function;
    const char *before;
    const char *after;
    int64_t nth;
    enum mutant_outcome outcome;
    enum verdict verdict;
    const char *failed_case;
    const char *why;       // where it is explained
    double tolerance_used; // these three where it is accepted
    double cost;           // on the emulator
    double time_us;        // on a GPU
    bool has_tolerance_used;
    const char *source; // of a survivor; not in the JSON
};

struct stale_explanation {
    struct explanation explanation;
    const char *reason;
};

struct mutation_report {
    const char *problem;
    const char *solution;
    const char *backend;
    const char *error; // why the test could not be made or finished; or NULL
    double cost;       // these two are the original's
    double time_us;
    int64_t possible;     // mutants that the source has
    int64_t not_compiled; // these two are not among `mutants`
    int64_t same_code;    // as the original, or as an earlier mutant
    struct {
        struct judged_mutant *items;
        size_t count;
    } mutants;
    struct {
        struct stale_explanation *items;
        size_t count;
    } stale;
    double seconds;
};

// For protocol/record.h. Its JSON is that of `warpjudge problem mutate --json`.
extern const struct record_type mutation_report_type;
