// A judge owns one device, and has one or more slots that each perform one job at a time on it.
// This process never loads CUDA. A slot's boxes die with the thread that opened it, so that thread
// should outlive the slot. One thread at a time may use a slot.
#pragma once

#include "catalogue/problem.h"
#include "judge/slots/slot.h"
#include "protocol/job.h"

struct judge_settings {
    const char *device;    // "auto", "cuda" or "emulator"
    int64_t call_limit_ms; // of own time, for each call of solve; 0 for the back end's own
    int slots;             // how many will be opened, or JUDGE_BEST_SLOTS; 0 for only the first
};

// Opens the first slot too. Fails with the remedy where the toolchain, the sandbox or the device
// does not work.
MUST_USE bool judge_open(const struct judge_settings *settings, struct judge **judge,
                         struct error *err);
// Any other slots must be closed first.
void judge_close(struct judge **judge);
#define AUTO_JUDGE CLEANUP(judge_close)

// Another slot, which takes turns with the others and shares their compilations.
MUST_USE bool slot_open(struct judge *judge, struct slot **slot, struct error *err);
void slot_close(struct slot **slot);
#define AUTO_SLOT CLEANUP(slot_close)

// "cuda" or "emulator".
const char *judge_backend(const struct judge *judge);
// Sets `backend`, `device` and `toolchain`.
void judge_describe(const struct judge *judge, struct result *result);

// The caller owns the result. Our own failure is the verdict
// judge_error, after which the slot can go on. `observer` may be NULL.
MUST_USE struct result slot_run(struct slot *slot, const struct job *job,
                                const struct job_observer *observer);
// The same, with a lower limit on the own time of all the job's calls together.
MUST_USE struct result slot_run_within(struct slot *slot, const struct job *job,
                                       const struct job_observer *observer, int64_t limit_ms);
// slot_run, in the first slot.
MUST_USE struct result judge_run(struct judge *judge, const struct job *job,
                                 const struct job_observer *observer);
// Runs a real kernel, in a new referee if need be. A failure means that the device is unfit to
// judge.
MUST_USE bool slot_probe(struct slot *slot, struct error *err);
// Ends the last job's boxes, frees its memory, and starts the next job's executor. A caller that
// has passed on the result does this while idle, so that the next job need not.
void slot_prepare_next(struct slot *slot);
