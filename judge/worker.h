// The judge's side of docs/protocol.md.
#pragma once

#include "judge/judge.h"

// Judges the jobs that arrive on `input_fd` until it closes. `own_problems` may be NULL. A failure
// to start is sent as a `failed` message, and leaves `err` empty.
MUST_USE bool worker_serve_jobs(const struct judge_settings *settings, const char *own_problems,
                                int input_fd, int output_fd, struct error *err);
