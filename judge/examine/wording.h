// Puts a diagnosis into words. It says what was seen, and guesses nothing.
#pragma once

#include "judge/examine/repair.h"
#include "judge/examine/shrink.h"

// Sets all of the cause but its arrays. `shrunk` is NULL where no failure was made to happen again.
void cause_describe(const struct job *job, const struct diagnosis *diagnosis,
                    const struct shrunk *shrunk, struct result_cause *cause);
// Makes it the next step, if one was found, and takes its text.
void cause_add_repair(struct found_repair found, struct result_cause *cause);
