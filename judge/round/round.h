// A round: new inputs, one call of solve, and a check of the whole output.
#pragma once

#include "judge/round/referee.h"

struct round_measure {
    int64_t time_ns;
    int64_t outside_ns;
    double bytes;
    double operations;
};

// Decides the job's result where the submission fails. The round is timed if `measure` is given.
MUST_USE bool round_run(struct judging *judging, const struct problem_case *chosen,
                        struct round_measure *measure, struct error *err);

// The same for a round that is planned already.
MUST_USE bool round_play(struct judging *judging, const struct round *round,
                         struct round_measure *measure, struct error *err);
// Calls solve with the round's scalars and with no arrays behind its pointers, for an executor
// whose meter rehearses. However the call ends, it decides nothing. A bad end stops the executor.
MUST_USE bool round_rehearse(struct judging *judging, const struct round *round, int64_t limit_ms,
                             struct call_outcome *outcome, struct error *err);
// Adds the case to a result that has just been decided.
void round_name_the_case(struct result *result, const struct problem_case *chosen);

// Gives the call the round's arguments, and the regions of its arrays.
void round_pass_arguments(const struct round *round, struct call *call);
// Calls the submission's entry, and decides the job's result where the call ends badly.
MUST_USE bool round_call(struct judging *judging, struct call *call, struct call_outcome *outcome,
                         struct error *err);

// In outputs.c. Fills a zeroed `outputs` from what the last call left in staging memory.
MUST_USE bool outputs_read(struct slot *slot, const struct round *round,
                           struct result_outputs *outputs, struct error *err);

// What came of playing a wrong round again.
enum passes {
    PASSES_NEVER,
    PASSES_IN_ORDER,   // of warps and blocks
    PASSES_WITH_ZEROS, // in the outputs
    PASSES_WITH_NAN,   // as the poison
};

// In wrong_answer.c.
void wrong_answer_explain(struct judging *judging, const struct round *round,
                          const struct ruling *ruling, enum passes passes);
void wrong_answer_explain_change(struct judging *judging, const struct round *round,
                                 struct changed_input changed);
