// Queues the jobs of server/boards/board_jobs.h and server/boards/carry_over.h for the boards that
// want them, and retires the boards that no judge adds to any more.
#pragma once

#include "db/boards.h"
#include "server/site/housekeeping.h"

struct site;

struct board_scheduler {
    int64_t changes;         // at the last turn
    int64_t turned_ms;       // a date
    int64_t carry_retry_ms;  // monotonic; after the database has failed
    int64_t par_resume_ms;   // monotonic; while server/site/par_scheduler.h pauses, or else 0
    int64_t wanted_board_id; // whose par is measured first
    struct housekeeping housekeeping;
};

// Also loads the boards, so that no request waits for that.
MUST_USE bool board_scheduler_start(struct site *site, struct error *err);
// Cheap to call often. What fails is logged, and tried again later. Housekeeping has its turn too.
void board_scheduler_turn(struct site *site);
// Monotonic.
int64_t board_scheduler_deadline_ms(const struct site *site);
