// The ways through the pipeline. Each decides the job's result, or fails for a fault of ours.
#pragma once

#include "judge/slots/build.h"

// JOB_SUBMIT, JOB_RUN and JOB_ANALYSE.
MUST_USE bool job_judge_solution(struct judging *judging, struct error *err);
// JOB_PLAY.
MUST_USE bool job_play_program(struct judging *judging, struct error *err);
// JOB_INSPECT.
MUST_USE bool job_inspect_solution(struct judging *judging, struct error *err);
// JOB_COMPARE.
MUST_USE bool job_compare_solutions(struct judging *judging, struct error *err);
// JOB_BASELINE.
MUST_USE bool job_judge_baseline(struct judging *judging, struct error *err);

// Reads the job's `sizes`, or decides that they cannot be run.
void job_choose_own_sizes(struct judging *judging, struct problem_case *chosen);
// Words the result of a job that has passed its one case, and on a GPU has timed it.
void job_accept_case(struct judging *judging, const struct problem_case *chosen, bool credible);

// Compiles and loads a solution and its reference, maps memory for the cases, and takes the GPU's
// turn. Rounds may follow, unless this has decided the result.
MUST_USE bool job_set_up(struct judging *judging, const struct problem_case *const *cases,
                         size_t count, struct error *err);
// Runs an untimed round of each case until one decides the result, and counts them in `cases`.
MUST_USE bool job_check_cases(struct judging *judging, const struct problem_case *const *cases,
                              size_t count, struct error *err);
// Lets a further executor reach the memory that job_set_up has mapped.
MUST_USE bool job_attach_executor(struct judging *judging, struct error *err);

// Adds `analysis` and `advice` to the result, after an analysed round of the case.
MUST_USE bool analysing_collect(struct judging *judging, const struct problem_case *chosen,
                                struct error *err);

// How much a case may cost, and all of a job's together, for the emulator to run it.
#define EMULATOR_BUDGET 3e7
// How much the case that is chosen for an analysis may cost, and one that a person asks for.
#define ANALYSIS_BUDGET 2e7
#define ANALYSIS_MOST_COST 6e7
