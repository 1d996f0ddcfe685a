// Keeps the data folder small and clean, one short step a turn: unfinished deletions, pruning, the
// log's scrub, the reserve, and the backups that upgrades left.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct site;

struct housekeeping {
    int64_t round_ms; // a date: when pruning last began
    bool pruning;
    bool disk_full;
    // These are monotonic.
    int64_t next_scrub_ms;
    int64_t next_step_ms;
    int64_t next_disk_check_ms;
};

// Cheap to call often. What fails is logged, and tried again later.
void housekeeping_turn(struct site *site);
// Monotonic.
int64_t housekeeping_deadline_ms(const struct site *site);
