// A judge: one device, and the boxes that compile, run and check one job at a time on it. This
// process never loads CUDA. The boxes die with the thread that opened the judge, so one thread
// does everything with it.
#pragma once

#include "base/json.h"
#include "package/problem.h"
#include "protocol/job_kind.h"

struct judge_settings {
    const char *device;    // "auto", "cuda" or "emulator"
    int64_t call_limit_ms; // for each call of solve; 0 for the back end's own
};

struct job {
    enum job_kind kind;
    const char *source;
    size_t source_bytes;

    const struct problem *problem;
    const cJSON *sizes; // of a sized kind; NULL for its usual cases
    int extra_passes;   // through the cases, each with new inputs
    uint64_t seed;      // 0 for a secret one
    bool bundled;       // the source is a package's own, so its build may be kept

    const char *const *arguments; // JOB_PLAY, ending with NULL
    bool fast_math;
    bool debug;

    const char *const *rivals; // JOB_COMPARE: more sources, ending with NULL
};

// The functions may be NULL.
struct job_observer {
    void (*progress)(void *context, const char *stage, int done, int total);
    void (*output)(void *context, const char *text, size_t bytes); // of JOB_PLAY, as it comes
    void *context;
    int cancel_fd; // the job is cancelled once this is readable; -1 for none
};

struct judge;

// Fails with the remedy where the toolchain, the sandbox or the device does not work.
MUST_USE bool judge_open(const struct judge_settings *settings, struct judge **judge,
                         struct error *err);
void judge_close(struct judge **judge);
#define AUTO_JUDGE CLEANUP(judge_close)

// Adds `backend`, `device` and `toolchain`.
void judge_describe(const struct judge *judge, cJSON *object);
bool judge_is_emulated(const struct judge *judge);
// A sentence for the person, where `auto` took the emulator; or NULL.
const char *judge_notice(const struct judge *judge);
// Whether kernels could read all of the executor's memory through the driver.
bool judge_exposes_host_memory(const struct judge *judge);

// Returns the result of docs/protocol.md, which the caller owns. Our own failure is the verdict
// judge_error, after which the judge can go on. `observer` may be NULL.
MUST_USE cJSON *judge_run(struct judge *judge, const struct job *job,
                          const struct job_observer *observer);
// Ends the last job's boxes, frees its memory, and starts the next job's executor. A caller that
// has passed on the result does this while idle, so that the next job need not.
void judge_rest(struct judge *judge);

// Tries answers that must fail on the problem's ranked sizes, or on the emulator a smaller case:
// zeros, a constant, the last round's, and so on. Adds a sentence to the array `findings` for each
// that passes.
MUST_USE bool judge_try_forgeries(struct judge *judge, const struct problem *problem, uint64_t seed,
                                  cJSON *findings, struct error *err);
