// Has judged submissions examined when a judge is idle, and adds what is found to their results.
// The list is kept in memory: an examination is worth little once its author has moved on.
#pragma once

#include <sys/queue.h>

#include "server/dispatch/dispatched_job.h"

struct dispatch;

struct examinations {
    LIST_HEAD(, pending_examination) list; // the newest first
};

// Call once the job's result is stored. It takes the job, if that is to be examined.
void examinations_add(struct dispatch *dispatch, struct dispatched_job *judged);
bool examinations_hold(const struct dispatch *dispatch, int64_t submission_id);
int64_t examinations_count(const struct dispatch *dispatch);
// Stores what has been found, drops what has waited too long, and starts what it can.
void examinations_turn(struct dispatch *dispatch);
int64_t examinations_deadline_ms(const struct dispatch *dispatch);
void examinations_forget_user(struct dispatch *dispatch, int64_t user_id);
// After the idle jobs have ended.
void examinations_free(struct dispatch *dispatch);
