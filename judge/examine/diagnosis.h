// What the experiments on a failure have shown. wording.h puts it into words.
#pragma once

#include "judge/examine/attempt.h"

// An element of an input that nothing read.
struct unread {
    size_t argument;
    uint64_t index;
    struct actor neighbour; // read the nearest that a thread did
};

struct diagnosis {
    enum cause_kind kind;
    struct attempt attempt; // that shows it
    struct suspect suspect; // of a race, a barrier, or a read of what it should not read
    bool loses_updates;     // the race is between threads that each read, change and write
    bool changes_answer;    // another order of warps and blocks gave another answer
    bool passes_with_zeros; // in place of what the suspect reads
    struct actor writer;    // of the wrong element; nobody, also where that is not known
    struct actor neighbour; // of the nearest that a thread wrote
    struct unread unread;
    enum rounding_class rounding;
    int infinity_line; // as in struct examination
    int nan_line;
    int rounding_line;
    double rounding_shift; // how far it moved the wrong element
};

// For an attempt that failed. Adds the arrays to `cause`.
MUST_USE bool diagnose_failure(struct laboratory *lab, const struct attempt *failure,
                               struct diagnosis *diagnosis, struct result_cause *cause,
                               struct error *err);
// Watches a call that is expected to pass. Leaves the kind CAUSE_UNKNOWN unless it finds a race.
MUST_USE bool diagnose_hazards(struct laboratory *lab, struct conditions conditions,
                               struct diagnosis *diagnosis, struct error *err);
// The same for a loop that goes on for far longer than the case needs.
MUST_USE bool diagnose_loop(struct laboratory *lab, struct conditions conditions,
                            struct diagnosis *diagnosis, struct error *err);
