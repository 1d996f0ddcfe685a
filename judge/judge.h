// A judge: one device, and the boxes that compile, run and check one job at a time on it. This
// process never loads CUDA. The boxes die with the thread that opened the judge, so one thread
// does everything with it. A worker has several judges of one device, each on its own thread.
#pragma once

#include "base/json.h"
#include "package/problem.h"
#include "protocol/job_kind.h"

#define JUDGE_BEST_SLOTS (-1)
#define JUDGE_MOST_SLOTS 32

struct judge_settings {
    const char *device;    // "auto", "cuda" or "emulator"
    int64_t call_limit_ms; // of own time, for each call of solve; 0 for the back end's own
    int slots;             // how many judges a worker will have, or JUDGE_BEST_SLOTS; else 0
};

struct job {
    enum job_kind kind;
    const char *source;
    size_t source_bytes;
    uint64_t arrival; // of jobs that wait for the device, the lowest goes first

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
    // Called at least once a second during a long wait that is known to end, such as a compile.
    void (*waiting)(void *context);
};

// Takes NULL.
static inline void observer_tell_waiting(const struct job_observer *observer)
{
    if (observer && observer->waiting) {
        observer->waiting(observer->context);
    }
}

struct judge;

// Fails with the remedy where the toolchain, the sandbox or the device does not work.
MUST_USE bool judge_open(const struct judge_settings *settings, struct judge **judge,
                         struct error *err);
// Another judge of the same device, which takes turns with `first` and shares its compilations. It
// must be closed before `first`. Safe while `first` works on another thread.
MUST_USE bool judge_open_beside(const struct judge *first, struct judge **judge, struct error *err);
// How many judges suit this device and host, where the settings left it open.
int judge_slots(const struct judge *judge);
void judge_close(struct judge **judge);
#define AUTO_JUDGE CLEANUP(judge_close)

// Adds `backend`, `device` and `toolchain`.
void judge_describe(const struct judge *judge, cJSON *object);
bool judge_is_emulated(const struct judge *judge);
// A sentence for the person, where `auto` took the emulator; or NULL.
const char *judge_notice(const struct judge *judge);
// Where kernels could read all of the executor's memory through the driver, the options of
// nvidia-uvm that would stop them; or NULL.
const char *judge_isolating_option(const struct judge *judge);

// Returns the result of docs/protocol.md, which the caller owns. Our own failure is the verdict
// judge_error, after which the judge can go on. `observer` may be NULL.
MUST_USE cJSON *judge_run(struct judge *judge, const struct job *job,
                          const struct job_observer *observer);
// Runs a real kernel, in a new referee if need be. A failure means that the device is unfit to
// judge.
MUST_USE bool judge_probe(struct judge *judge, struct error *err);
// Ends the last job's boxes, frees its memory, and starts the next job's executor. A caller that
// has passed on the result does this while idle, so that the next job need not.
void judge_rest(struct judge *judge);

// Tries answers that must fail on the problem's ranked sizes, or on the emulator a smaller case:
// zeros, a constant, the last round's, and so on. Adds a sentence to the array `findings` for each
// that passes.
MUST_USE bool judge_try_forgeries(struct judge *judge, const struct problem *problem, uint64_t seed,
                                  cJSON *findings, struct error *err);
