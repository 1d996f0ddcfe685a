// A round: new inputs, one call of solve, and a check of the whole output.
#pragma once

#include "judge/round/referee.h"

struct round_measure {
    int64_t time_ns;
    int64_t outside_ns;
    double bytes;
    double operations;
    bool includes_compile; // round_run plays another in its place
};

// Decides the job's result where the submission fails. The round is timed if `measure` is given.
MUST_USE bool round_run(struct judging *judging, const struct problem_case *chosen,
                        struct round_measure *measure, struct error *err);
// Lets Triton's autotuners choose for the case, in a call that is neither timed nor checked, since
// trying a config may spoil the output. round_run does so before it times a case.
MUST_USE bool round_tune(struct judging *judging, const struct problem_case *chosen,
                         struct error *err);

// Gives a round what its job's round of that number has in unset memory and in the margins.
void round_vary(struct round *round, uint64_t turn);
// Like round_run, for a round that is planned already.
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

// The caller frees it.
MUST_USE char *outputs_value_text(double value, enum element_type type);

// In wrong_answer.c. The first gives "C[3][5]", which the caller frees.
MUST_USE char *wrong_answer_locate(const char *name, const struct instance_argument *drawn,
                                   uint64_t index);
// All of an integer's, or else the fewest from seven on that tell the two values apart.
int wrong_answer_digits(double got, double expected, enum element_type type);
void wrong_answer_explain(struct judging *judging, const struct round *round,
                          const struct ruling *ruling);
void wrong_answer_explain_change(struct judging *judging, const struct round *round,
                                 struct changed_input changed);
