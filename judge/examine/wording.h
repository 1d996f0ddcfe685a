// Puts a diagnosis into words. It says what was seen, and guesses nothing.
#pragma once

#include "judge/examine/diagnosis.h"
#include "judge/examine/shrink.h"

// Sets all of the cause but its arrays. `shrunk` is NULL where no failure was made to happen again.
void cause_describe(const struct job *job, const struct diagnosis *diagnosis,
                    const struct shrunk *shrunk, struct result_cause *cause);
