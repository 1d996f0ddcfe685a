// The judge's side of docs/internals/protocol.md.
#pragma once

#include "judge/judge.h"

struct serve_settings {
    const char *device;       // as in struct judge_settings
    const char *own_problems; // may be NULL
    int gpu;                  // among those that CUDA_VISIBLE_DEVICES leaves
    int slots;                // or JUDGE_BEST_SLOTS
};

// Judges the jobs that arrive on `input_fd` until it closes. A failure to start, or of the device,
// is sent as a `failed` message, and leaves `err` empty. It sets the environment, so it comes
// before any other thread.
MUST_USE bool judge_serve(const struct serve_settings *settings, int input_fd, int output_fd,
                          struct error *err);
