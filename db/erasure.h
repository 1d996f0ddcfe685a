// Deleting what may be large, a small step at a time, and leaving none of it in the database's
// files.
//
// Each erase_ function records what is to go and takes the first step, which is all that most need.
// erasure_step does the rest, also after a restart. The text leaves the log with the next wal_scrub
// that no reader blocks. All of this works on a full disk. Call outside a transaction.
#pragma once

#include "db/db.h"

// For SQL: the owner of what stays of deleted accounts.
#define DELETED_USER "-1"

// At once the person has no name, no way in, no job and no place on a practice board. Their contest
// entries keep their verdicts and times, so that no standing changes, and lose all else. Fails with
// ERROR_CONFLICT for the last admin.
MUST_USE bool erase_account(struct db *db, int64_t user_id, int64_t now_ms, struct error *err);
// With its entries and candidates. At once it is neither a contest nor a screen.
MUST_USE bool erase_event(struct db *db, int64_t event_id, struct error *err);
// With its reruns. Its author's next best takes its place on the board.
MUST_USE bool erase_submission(struct db *db, int64_t id, struct error *err);

// What a person may delete to make room. None holds anything of a board or an event.
enum account_part {
    PART_RUNS,     // what pruning would take in time
    PART_UNRANKED, // those, and submissions that failed
    PART_SHARES,
    PART_COUNT,
};

const char *account_part_name(enum account_part part);
// Spares whatever is added afterwards.
MUST_USE bool erase_account_part(struct db *db, int64_t user_id, enum account_part part,
                                 int64_t now_ms, struct error *err);

// Whether erasure_step may have work.
bool erasure_is_pending(const struct db *db);
// Whether any of the person's is left to do, or for 0 anybody's.
MUST_USE bool erasure_is_unfinished(struct db *db, int64_t user_id, bool *unfinished,
                                    struct error *err);
MUST_USE bool erasure_step(struct db *db, struct error *err);
// One step of deleting the runs and cancelled jobs that finished before then.
MUST_USE bool prune_step(struct db *db, int64_t before_ms, bool *finished, struct error *err);
