// What the two jobs that use NVIDIA's tools share. Each first judges the solution with no tool,
// which gives the verdict, so that nothing that a tool does or suffers can change it.
#pragma once

#include "judge/tools/watched.h"

// Finds the tool. False, with the result decided, where this judge cannot run it.
bool tool_job_begin(struct judging *judging, enum tool_kind kind, struct tool *tool);
// Sets up, and checks the cases up to the first that fails.
MUST_USE bool tool_job_judge(struct judging *judging, const struct plan *plan, struct error *err);
// Why the tool did not finish, for `incomplete`. The caller owns it.
MUST_USE char *tool_job_explain_trouble(const char *title, const struct watched *watched);
// The remedy, where what the profiler printed says that this machine cannot profile; or NULL.
const char *profiling_explain_refusal(const char *printed);
