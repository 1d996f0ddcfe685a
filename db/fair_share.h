// Whose turn it is: the judges are shared by the time that each person has used.
//
// Within a class, the person who has used least goes first, and use halves every 10 minutes. A job
// bears `due_ms`: when its author's use, with a second for it and for each of their earlier jobs,
// will have decayed to 1 ms. Time does not change the order of those dates, so an index keeps it,
// and every job comes to be first in its class.
//
// While that sum is past an allowance, an entry is demoted: it waits with practice.
#pragma once

#include "db/db.h"

// A job that gets a verdict costs at least this, and one that waits is expected to.
#define FAIR_SHARE_JOB_MS 1000
#define FAIR_SHARE_HALF_LIFE_MS 600000
#define FAIR_SHARE_ALLOWANCE_MS 60000

// Adds to a person's use, or with a negative `ms` gives some back, and moves their jobs to match.
MUST_USE bool fair_share_charge(struct db *db, int64_t user_id, int64_t ms, int64_t now_ms,
                                struct error *err);

// The rest is for db/queue.c.

enum queue_class {
    CLASS_ENTRY,
    CLASS_PRACTICE,
    CLASS_RERUN, // in order of arrival, and charged to nobody
};

// Call once a job of this person's has joined the queue or left it. None of the others moves back.
MUST_USE bool fair_share_order(struct db *db, int64_t user_id, int64_t now_ms, struct error *err);
// Returns to their class the entries whose authors are within the allowance again.
MUST_USE bool fair_share_promote(struct db *db, int64_t now_ms, struct error *err);
