// An examination calls a solution many times on the emulator, changing one thing at a time. Each
// call is an attempt, which decides nothing about the job.
#pragma once

#include "emulator/analysis.h"
#include "judge/round/round.h"

enum ending {
    ENDING_PASSED,
    ENDING_WRONG,   // an output is
    ENDING_CHANGED, // an input was
    ENDING_FAULT,   // a runtime error
    ENDING_NONE,    // it could not be run, or ran out of time or memory
};

// All that decides how a call goes. With the same seed, other sizes have other inputs.
struct conditions {
    struct problem_case chosen;
    uint64_t seed;
    uint64_t turn; // of the round in its job, which picks what unset memory holds
    uint32_t schedule;
    bool watched;
    struct trial trial; // if it is watched
};

struct attempt {
    struct conditions conditions;
    enum ending ending;
    // Of a wrong output or a changed input: the first such element.
    size_t argument;
    uint64_t index;
    // Of a wrong output.
    uint64_t wrong_count;
    double got;
    double expected;
    double allowed;
    bool got_poison;
    // Of a call that ended badly.
    enum verdict verdict;
    uint32_t fault;
    int line;
    char message[sizeof(struct call_outcome){0}.message];
};

struct laboratory {
    struct judging *judging;
    uint64_t staging_bytes; // that are mapped
    uint64_t private_bytes;
    double spent;       // in the units of a case's cost, so that no host changes what is tried
    struct round round; // the last, and its case
    struct problem_case chosen;
};

// Compiles the solution, and maps memory for cases as large as these. It may decide the result.
MUST_USE bool laboratory_open(struct laboratory *lab, struct judging *judging,
                              const struct problem_case *cases, size_t count, struct error *err);
MUST_USE bool attempt_run(struct laboratory *lab, const struct conditions *conditions,
                          struct attempt *attempt, struct error *err);
static inline bool attempt_failed(const struct attempt *attempt)
{
    return attempt->ending != ENDING_PASSED && attempt->ending != ENDING_NONE;
}

// The rest are about the last attempt, which must have passed, been wrong or changed an input.

// What it left in the element that `about` found wrong.
MUST_USE bool attempt_read_element(struct laboratory *lab, const struct attempt *about,
                                   double *value, struct error *err);
// Adds the arrays that are small enough to read, unless the case's inputs are the author's secret.
MUST_USE bool attempt_show_arrays(struct laboratory *lab, struct result_cause *cause,
                                  struct error *err);
// What was seen of a watched attempt, with its races in shared memory among the suspects. A barrier
// that only some threads reach is left in *barrier, or else that has no line.
MUST_USE bool attempt_fetch(struct laboratory *lab, const struct attempt *attempt,
                            struct examination *seen, struct suspect *barrier, struct error *err);
// The same about the array of one argument, and only as the executor saw it.
MUST_USE bool attempt_fetch_array(struct laboratory *lab, size_t argument, uint64_t index,
                                  struct examination *seen, struct error *err);
// Whether the right value of the element that `about` found wrong changes with this element of an
// input. It leaves the referee's arrays unfit for anything but another attempt, or another of
// these.
MUST_USE bool attempt_try_input(struct laboratory *lab, const struct attempt *about,
                                size_t argument, uint64_t index, bool *matters, struct error *err);
