#include "db/fair_share.h"

#include <math.h>

#include "db/query.h"

// The date of a job whose author has used just the allowance.
static int64_t demoted_after_ms(int64_t now_ms)
{
    return now_ms + (int64_t)(FAIR_SHARE_HALF_LIFE_MS * log2(FAIR_SHARE_ALLOWANCE_MS));
}

static bool set_dates(struct db *db, int64_t user_id, bool may_move_back, int64_t now_ms,
                      struct error *err)
{
    return query_run(
        db,
        SQL("UPDATE queue SET due_ms = new.due_ms, tier = iif(new.due_ms > ?6, ?8, class) FROM"
            " (SELECT submission_id AS id, ?3 + CAST(?4 * log2("
            "   coalesce((SELECT used_ms * pow(2, min(at_ms - ?3, 0) / ?4) FROM judge_use"
            "             WHERE user_id = ?1), 0)"
            "   + ?5 * row_number() OVER (PARTITION BY class ORDER BY submission_id))"
            "   AS INTEGER) AS due_ms"
            "  FROM queue WHERE class IN (?7, ?8) AND user_id = ?1) AS new"
            " WHERE submission_id = new.id"
            " AND (new.due_ms < queue.due_ms OR ?2 AND new.due_ms > queue.due_ms)",
            INTEGER(user_id), INTEGER(may_move_back), INTEGER(now_ms),
            REAL(FAIR_SHARE_HALF_LIFE_MS), REAL(FAIR_SHARE_JOB_MS),
            INTEGER(demoted_after_ms(now_ms)), INTEGER(CLASS_ENTRY), INTEGER(CLASS_PRACTICE)),
        err);
}

bool fair_share_order(struct db *db, int64_t user_id, int64_t now_ms, struct error *err)
{
    return set_dates(db, user_id, false, now_ms, err);
}

bool fair_share_charge(struct db *db, int64_t user_id, int64_t ms, int64_t now_ms,
                       struct error *err)
{
    // The person may have been deleted while the job ran.
    const struct query *add =
        SQL("INSERT INTO judge_use SELECT id, max(?2, 0), ?3 FROM users WHERE id = ?1"
            " ON CONFLICT DO UPDATE"
            " SET used_ms = max(used_ms * pow(2, min(at_ms - ?3, 0) / ?4) + ?2, 0), at_ms = ?3",
            INTEGER(user_id), REAL((double)ms), INTEGER(now_ms), REAL(FAIR_SHARE_HALF_LIFE_MS));
    return query_run(db, add, err) && set_dates(db, user_id, ms > 0, now_ms, err);
}

bool fair_share_promote(struct db *db, int64_t now_ms, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE queue SET tier = class WHERE tier <> class AND due_ms <= ?",
                         INTEGER(demoted_after_ms(now_ms))),
                     err);
}
