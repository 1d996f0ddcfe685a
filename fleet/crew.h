// The judges of one host: a worker process for each GPU, each restarted with back-off when it dies,
// withdraws, falls silent or talks nonsense. One thread uses a crew, and only crew_stop blocks.
//
// A job has an owner, which hears the worker's `progress` and `output`, and then one ending: the
// worker's `result` or `declined`, or one of these two.
//
//   lost      {message, blamed}   Its worker went down. It is blamed only if it was there alone.
//   returned                      It never started.
#pragma once

#include <sys/queue.h>

#include "fleet/process.h"
#include "fleet/report.h"

#define WORKER_SILENCE_LIMIT_MS (10 * 60 * 1000)

struct crew_settings {
    const char *const *command; // a path and its arguments, then NULL; NULL for no judges
    bool one_judge;             // the command names its GPU; otherwise the crew adds --gpu
    int64_t silence_limit_ms;   // a worker that says nothing of a job this long is ended
    // Called from crew_turn alone, and must not call the crew.
    void (*hear)(void *context, void *owner, const cJSON *message);
    void *context;
};

// Times are monotonic.
struct crew_judge {
    struct judge_report report;
    struct process process;
    TAILQ_HEAD(, crew_job) jobs; // in the order given
    int64_t job_count;
    int64_t deadline_ms; // to restart it, to give up on its start, or to end its rest
    int64_t backoff_ms;
    int64_t rest_ms;
    bool has_failed;
};

// Others may read `judges`, and clear `changed`. A crew must not move.
struct crew {
    struct crew_settings settings;
    struct crew_judge judges[HOST_MAX_JUDGES];
    size_t count;
    bool changed; // some judge's report has
    bool was_ready;
    bool stirred; // a turn is due
};

void crew_start(struct crew *crew, const struct crew_settings *settings);
// Owners hear no more. Takes a zeroed crew.
void crew_stop(struct crew *crew);

// Fills HOST_MAX_JUDGES or fewer, and returns how many.
size_t crew_watch(const struct crew *crew, struct pollfd *watched);
// Call with those once polled, and at the deadline. Fails, with the reason, only if every judge has
// failed before any was ready.
MUST_USE bool crew_turn(struct crew *crew, const struct pollfd *watched, struct error *err);
int64_t crew_deadline_ms(const struct crew *crew);

// Takes the message. A job that must be `alone` starts once the judge is empty, and pauses it.
void crew_give(struct crew *crew, size_t judge, cJSON *message, bool alone, void *owner);
// Pauses a judge that is up, for longer each time until it does a job well. One that fails or
// declines its jobs at once would otherwise draw the whole queue away from sound ones.
void crew_rest(struct crew *crew, size_t judge, const char *reason);
void crew_cancel(struct crew *crew, const void *owner);
// Cancels the job, and its owner hears no more.
void crew_abandon(struct crew *crew, const void *owner);

// Whether the message is the last that an owner hears.
bool crew_message_ends_job(const cJSON *message);
