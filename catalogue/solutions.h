// A package's right solutions and its editorial. They decide no verdict, so they are read only when
// they are wanted, and one that cannot be read is treated as missing.
#pragma once

#include "base/buffer.h"
#include "catalogue/problem.h"

// The solution NAME.accepted.cu, or NULL.
const struct problem_solution *problem_find_solution(const struct problem *problem,
                                                     const char *name);
// These fill an empty buffer. Where there is no such text, they leave it empty and are false.
bool problem_read_solution(const struct problem *problem, const char *name, struct buffer *source);
bool problem_read_any_solution(const struct problem_solution *solution, struct buffer *source);
bool problem_read_editorial(const struct problem *problem, struct buffer *text);
