// Writes that are too much for one turn of the event loop. Each is recorded at once, and from then
// on db/attempts.h reads the reruns as if it were done. long_writes_step does them in order, also
// after a restart.
#pragma once

#include "db/queue.h"

#define RERUNS_MAX 20000

// Queues each of an array of submission ids again, round after round. Fails with ERROR_TOO_LARGE.
MUST_USE bool batch_queue(struct db *db, int64_t event_id, enum purpose purpose, const cJSON *ids,
                          int64_t rounds, int64_t now_ms, struct error *err);
MUST_USE bool batch_discard(struct db *db, int64_t event_id, enum purpose purpose, int64_t now_ms,
                            struct error *err);
// Replaces the originals' results, except by a fault of ours, and discards the finals.
MUST_USE bool rejudge_apply(struct db *db, int64_t event_id, int64_t now_ms, struct error *err);
// For each of a candidate's drafts, as draft_submit does.
MUST_USE bool drafts_submit(struct db *db, int64_t user_id, int64_t at_ms, struct error *err);

// Ids rise, and none comes twice. Yields that of the last to be recorded, or 0.
MUST_USE bool long_writes_latest(struct db *db, int64_t *id, struct error *err);
// Does a little, and then more until the monotonic deadline, in one transaction. Yields the id of
// the first that is unfinished, or 0.
MUST_USE bool long_writes_step(struct db *db, int64_t deadline_ns, int64_t *unfinished_id,
                               struct error *err);
