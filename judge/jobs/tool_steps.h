// The two jobs that use NVIDIA's tools. Each first judges the solution with no tool, which gives
// the verdict, so that nothing that a tool does or suffers can change it.
#pragma once

#include "judge/tools/watched.h"

// JOB_PROFILE.
MUST_USE bool job_profile_solution(struct judging *judging, struct error *err);
// The remedy, where what the profiler printed says that this machine cannot profile; or NULL.
const char *profiling_explain_refusal(const char *printed);
// JOB_CHECK.
MUST_USE bool job_check_solution(struct judging *judging, struct error *err);

// What they share, in preparing.c.

// Finds the tool, and reads the job's sizes, if it has any, into *own. Decides the result where
// this judge cannot run the tool, or those sizes.
void tool_job_begin(struct judging *judging, enum tool_kind kind, struct tool *tool,
                    struct problem_case *own);
// Sets up, and checks the cases up to the first that fails.
MUST_USE bool tool_job_judge(struct judging *judging, const struct problem_case *const *cases,
                             size_t count, struct error *err);
// Adds `incomplete`, which says why the tool did not finish.
void tool_job_add_trouble(cJSON *object, const char *title, const struct watched *watched);
