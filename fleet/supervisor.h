// The judges of one host: a judge process for each GPU, each restarted with back-off when it dies,
// withdraws, falls silent or talks nonsense. One thread uses a supervisor, and only supervisor_stop
// blocks.
//
// A job has an owner, which hears the judge's `progress` and `output`, and then one ending: the
// judge's `result` or `declined`, or one of these two.
//
//   lost      {message, blamed}   Its judge went down. It is blamed only if it was there alone.
//   returned                      It never started.
#pragma once

#include <sys/queue.h>

#include "fleet/process.h"
#include "fleet/report.h"
#include "protocol/job_kind.h"

#define JUDGE_SILENCE_LIMIT_MS (10 * 60 * 1000)

struct supervisor_settings {
    const char *const *command; // a path and its arguments, then NULL; NULL for no judges
    bool one_judge;             // the command names its GPU; otherwise the supervisor adds --gpu
    int64_t silence_limit_ms;   // a judge that says nothing of a job this long is ended
    // Called from supervisor_turn alone, and must not call the supervisor.
    void (*hear)(void *context, void *owner, const cJSON *message);
    void *context;
};

// Times are monotonic.
struct supervised_judge {
    struct judge_report report;
    struct process process;
    TAILQ_HEAD(, supervised_job) jobs; // in the order given
    int64_t job_count;                 // of the real ones
    int64_t deadline_ms;               // to restart it, to give up on its start, or to end its rest
    int64_t backoff_ms;
    int64_t rest_ms;
    bool has_failed;
};

// Others may read `judges`, and clear `changed`. A supervisor must not move.
struct supervisor {
    struct supervisor_settings settings;
    struct supervised_judge judges[HOST_MAX_JUDGES];
    size_t count;
    bool changed; // some judge's report has
    bool was_ready;
    bool stirred; // a turn is due
};

void supervisor_start(struct supervisor *supervisor, const struct supervisor_settings *settings);
// Owners hear no more. Takes a zeroed supervisor.
void supervisor_stop(struct supervisor *supervisor);

// Fills HOST_MAX_JUDGES or fewer, and returns how many.
size_t supervisor_watch(const struct supervisor *supervisor, struct pollfd *watched);
// Call with those once polled, and at the deadline. Fails, with the reason, only if every judge has
// failed before any was ready.
MUST_USE bool supervisor_turn(struct supervisor *supervisor, const struct pollfd *watched,
                              struct error *err);
int64_t supervisor_deadline_ms(const struct supervisor *supervisor);

// Takes the message. A job that must be `alone` starts once the judge is empty, and pauses it.
void supervisor_give(struct supervisor *supervisor, size_t judge, cJSON *message, bool alone,
                     void *owner);
// The same for an idle job, which takes no room, and is cancelled as soon as the judge is given a
// real one. Its failure counts against nothing.
void supervisor_give_idle(struct supervisor *supervisor, size_t judge, cJSON *message, void *owner);
// Whether the judge has no real job, and room for an idle one of this kind. Drafts take ordinary
// slots, and examinations have their own.
bool supervisor_is_idle(const struct supervisor *supervisor, size_t judge, enum job_kind kind);
// Pauses a judge that is up, for longer each time until it does a job well. One that fails or
// declines its jobs at once would otherwise draw the whole queue away from sound ones.
void supervisor_rest(struct supervisor *supervisor, size_t judge, const char *reason);
void supervisor_cancel(struct supervisor *supervisor, const void *owner);
// Cancels the job, and its owner hears no more.
void supervisor_abandon(struct supervisor *supervisor, const void *owner);

// Whether the message is the last that an owner hears.
bool supervisor_message_ends_job(const cJSON *message);
