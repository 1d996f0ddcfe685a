// What each kind of job does, in the file of its name. It decides the result, or fails for a fault
// of ours.
#pragma once

#include "judge/explain/cost.h" // COST_MODEL, which a judge announces
#include "judge/slots/judging.h"

#define JOB_KIND_FUNCTION(constant, word, ...)                                                     \
    MUST_USE bool job_##word(struct judging *judging, struct error *err);
JOB_KINDS(JOB_KIND_FUNCTION)
