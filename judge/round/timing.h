// Timed rounds, and the score that they give.
#pragma once

#include "judge/round/round.h"

// Whether the round's time is one that this GPU could have given.
bool timing_believes(const struct judging *judging, const struct round_measure *measure);

// Times each case, which has had an untimed round, and adds `timings`, `time_us` and `gpu`. Every
// round is checked, so it may also decide the result. It sets `time_doubted`.
MUST_USE bool timing_run(struct judging *judging, const struct problem_case *const *cases,
                         size_t count, struct error *err);
