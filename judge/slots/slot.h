// A slot is the place where a judge performs one job at a time: a referee, and an executor that is
// started ahead of its job. The judge is what its slots share.
#pragma once

#include <stdatomic.h>

#include "judge/languages/cuda/recent_builds.h"
#include "judge/slots/call.h"
#include "judge/slots/canary.h"
#include "judge/slots/cores.h"
#include "judge/slots/gpu.h"
#include "judge/slots/turns.h"

#define JUDGE_BEST_SLOTS (-1)

struct judge {
    // These do not change once it is open.
    struct toolchain toolchain;
    char *driver_folder; // NULL for the emulator
    const char *notice;  // a sentence for the person, where `auto` took the emulator; or NULL
    struct device_info device;
    struct gpu_sensors *sensors;
    int64_t call_limit_ms;
    struct job_time job_time; // the limits that each job starts with
    bool hurried; // the emulator takes its smallest large case, which only tests ask for
    struct compilation support; // the judge's own kernels
    struct cores cores;
    int slot_count; // that it may have
    struct slot *first_slot;

    // These are safe from any thread.
    struct turns turns;
    struct recent_builds recent;
    atomic_int jobs; // under way

    struct canary_calm calm; // belongs to whoever has the turn
};

// An untrusted problem that has a slot's referee to itself. Its reference runs in that process, and
// so nothing that the referee does or says may count for another problem.
struct guest {
    char *folder;            // of its package; NULL while the referee serves trusted problems
    struct canary_calm calm; // in place of the judge's
    struct job_time time;    // of its reference, in this job
    const struct job_observer *observer; // of this job, which may cancel its reference
    bool failed;                         // its reference has, in this job
    bool cancelled;                      // that was why
};

struct slot {
    struct judge *judge;
    struct service referee;
    char loaded_reference[17]; // the version of the problem whose reference it has
    struct guest guest;
    bool memory_reserved;
    int staging_fd; // for this job's executors
    uint64_t staging_bytes;
    struct service executor; // started ahead of its job, since a GPU context is slow to make
    bool executor_used;
    enum queues queues; // that the latest job needs, and so probably the next
    struct turn turn;
    bool on_turn_cores;
    bool aside;             // it is on the emulator and takes no turns, so that no job waits for it
    struct judge *emulator; // beside a GPU, once a job has needed it; judge/judge.c opens it
};

// Starts an executor and a referee. The first slot of a judge also finds its device and toolchain,
// and compiles its kernels. Any other is safe to open while others work.
MUST_USE bool slot_start(struct judge *judge, struct slot *slot, struct error *err);
void slot_stop(struct slot *slot);

// Starts an executor unless there is an unused one with enough queues. Does not wait for it.
MUST_USE bool slot_ensure_executor(struct slot *slot, struct error *err);
// Call at the start of a job, with the folder of its problem if that is untrusted, or else NULL.
// Drops a referee that has run a reference which the job must be kept apart from.
void slot_admit(struct slot *slot, const char *untrusted_folder);
// What the canary reads on a calm device. Needs the turn.
struct canary_calm *slot_calm(struct slot *slot);
// Starts the referee where there is none, as after a judge_error.
MUST_USE bool slot_ensure_referee(struct slot *slot, struct error *err);
// Forgets a referee that may be in any state.
void slot_drop_referee(struct slot *slot);
