// What the pipeline's files share: a judge, and the job that it is working on.
#pragma once

#include "judge/judge.h"
#include "judge/pipeline/call.h"
#include "judge/pipeline/crew.h"
#include "judge/pipeline/gpu.h"
#include "judge/pipeline/result.h"

struct judge {
    // These last for the judge's life. One that was opened beside another borrows them.
    bool borrows;
    struct crew *crew;
    struct toolchain toolchain;
    char *driver_folder; // NULL for the emulator
    const char *notice;
    struct device_info device;
    struct gpu_sensors *sensors;
    int64_t call_limit_ms;
    struct job_time job_time;   // the limits that each job starts with
    struct compilation support; // the judge's own kernels

    struct station referee;
    char loaded_reference[17]; // the version of the problem whose reference it has
    bool memory_reserved;
    int staging_fd; // for this job's executors
    uint64_t staging_bytes;
    struct station executor; // started ahead of its job, since a GPU context is slow to make
    bool executor_used;
    struct turn turn;
    bool on_turn_cores;
    struct judge *analyser; // a GPU's second judge, on the emulator, once a job has needed it
};

struct trial {
    struct judge *judge;
    const struct job *job;
    const struct job_observer *observer; // never NULL
    struct station *executor;            // the judge's, unless the trial is a rival in a comparison
    struct result result;
    uint64_t seeds_drawn;
    struct job_time time;
    int64_t waited_ms; // for turns
    double tolerance_used;
    int cases_passed;
    bool traced;   // the executor notes what its calls put on the device
    bool analysed; // the emulator watches its calls
};

// In judge.c.

// Starts the referee where there is none, as after a judge_error.
MUST_USE bool judge_ensure_referee(struct judge *judge, struct error *err);
// Forgets a referee that may be in any state.
void judge_drop_referee(struct judge *judge);

// In trial.c.

// Waits for the device, unless the judge has it; a job that is cancelled meanwhile gets its
// verdict.
MUST_USE bool trial_take_turn(struct trial *trial, struct error *err);
// Moves what a round uses onto the cores that are kept for the turn.
void trial_occupy_cores(struct trial *trial);
// Between rounds: lets any job that ranks ahead of this one have its turn first.
MUST_USE bool trial_give_way(struct trial *trial, struct error *err);
void trial_end_turn(struct trial *trial);
struct trial trial_new(struct judge *judge, const struct job *job,
                       const struct job_observer *observer);
uint64_t trial_next_seed(struct trial *trial);
void trial_report(const struct trial *trial, const char *stage, int done, int total);
// Records the time since `start_ms` as that stage in `stages_ms`, and returns the present.
int64_t trial_end_stage(struct trial *trial, const char *stage, int64_t start_ms);
// Adds the times that are those of the whole job, which began at `start_ms`.
void trial_add_times(struct trial *trial, int64_t start_ms);
