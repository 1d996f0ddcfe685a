#include "server/boards/carry_over.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"

#define STEP_LIMIT_MS 5
// After this many of a person's entries, everybody else has a turn.
#define ENTRIES_PER_ROUND 5

static bool is_waiting(const struct carry_state *carry)
{
    return !carry->settled && !carry->queued;
}

static int64_t round_of(const struct carry_state *carry)
{
    return carry->judged / ENTRIES_PER_ROUND + carry->failures;
}

void carry_over_examine(struct board *board, int64_t now_ms)
{
    struct carry_backlog *backlog = &board->backlog;
    if (backlog->examined && now_ms < backlog->retry_ms) {
        return;
    }
    *backlog = (struct carry_backlog){.examined = true, .round = INT64_MAX, .retry_ms = INT64_MAX};
    for (size_t i = 0; i < board->count; i++) {
        const struct carry_state *carry = &board->rows[i].carry;
        backlog->queued += carry->queued;
        if (is_waiting(carry) && now_ms < carry->retry_ms) {
            backlog->retry_ms = MIN(backlog->retry_ms, carry->retry_ms);
        } else if (is_waiting(carry)) {
            backlog->round = MIN(backlog->round, round_of(carry));
        }
    }
}

bool carry_over_step(struct db *db, const struct board *board, int64_t room, int64_t now_ms,
                     struct error *err)
{
    int64_t deadline_ms = clock_monotonic_ms() + STEP_LIMIT_MS;
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(db, &txn, err)) {
        return false;
    }
    for (size_t i = 0; i < board->count && room > 0; i++) {
        const struct board_row *row = &board->rows[i];
        if (!is_waiting(&row->carry) || now_ms < row->carry.retry_ms ||
            round_of(&row->carry) > board->backlog.round) {
            continue;
        }
        bool queued = false;
        if (!carry_over_advance(db, board, row->user_id, now_ms, &queued, err)) {
            return false;
        }
        room = clock_monotonic_ms() < deadline_ms ? room - queued : 0;
    }
    return txn_commit(&txn, err);
}

bool carry_over_settle(struct db *db, int64_t job_id, const struct board_key *judged,
                       const struct result *result, int64_t now_ms, struct error *err)
{
    bool decided = result->verdict != VERDICT_JUDGE_ERROR && result->verdict != VERDICT_CANCELLED &&
                   judged->problem && judged->problem_version && judged->backend &&
                   judged->device && judged->toolchain;
    bool recorded = false;
    if (decided && !carry_over_record(db, job_id, judged, &recorded, err)) {
        return false;
    }
    if (recorded) {
        return true;
    }
    log_warning("job %" PRId64 " carried no entry over, which is tried again later: %s", job_id,
                decided ? "it was judged for the wrong board" : verdict_name(result->verdict));
    return carry_over_postpone(db, job_id, now_ms, err);
}
