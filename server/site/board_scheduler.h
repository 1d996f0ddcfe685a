// Queues the jobs of server/boards/board_jobs.h for the boards that want them.
#pragma once

#include "db/boards.h"
#include "server/site/housekeeping.h"

struct site;

struct board_scheduler {
    int64_t changes;   // at the last turn
    int64_t turned_ms; // a date
    struct housekeeping housekeeping;
};

// Also loads the boards, so that no request waits for that.
MUST_USE bool board_scheduler_start(struct site *site, struct error *err);
// Cheap to call often. What fails is logged, and tried again later. Housekeeping has its turn too.
void board_scheduler_turn(struct site *site);
// Monotonic.
int64_t board_scheduler_deadline_ms(const struct site *site);
