#include "db/carry_over_views.h"

#include "base/memory.h"
#include "db/query.h"

static bool is_carried_from(const struct board *from, const struct board *related)
{
    return from->superseded && from->installed && board_is_related(from, related);
}

void carry_over_describe(const struct board_index *index, const struct board *board, cJSON *into)
{
    AUTO_FREE bool *counted = memory_new(index->people_count + 1, sizeof *counted);
    int64_t waiting = 0;
    for (size_t i = 0; i < index->count; i++) {
        const struct board *from = index->boards[i];
        size_t count = is_carried_from(from, board) ? from->count : 0;
        for (const struct board_row *row = from->rows; count; row++, count--) {
            waiting += !row->carry.settled && !counted[row->user_id];
            counted[row->user_id] |= !row->carry.settled;
        }
    }
    if (waiting) {
        json_add_integer(into, "waiting", waiting);
    }
}

bool carry_over_describe_own(struct db *db, const struct board_index *index,
                             const struct board *board, int64_t user_id, cJSON *into,
                             struct error *err)
{
    bool concerned = false;
    bool waiting = false;
    for (size_t i = 0; i < index->count; i++) {
        const struct board *from = index->boards[i];
        const struct board_row *row =
            is_carried_from(from, board) ? board_row_of(from, user_id) : NULL;
        concerned |= row != NULL;
        waiting |= row && !row->carry.settled;
    }
    // The first to fail was their best. It is old news once they have submitted a right one.
    const struct query *dropped =
        SQL("SELECT original_id AS submission, verdict FROM submissions"
            " WHERE board_id = ?1 AND user_id = ?2 AND fit = 0 AND disqualified_reason IS NULL"
            " AND +id > (SELECT coalesce(max(+id), 0) FROM ranked"
            "  WHERE board_id = ?1 AND user_id = ?2 AND original_id IS NULL) ORDER BY +id LIMIT 1",
            INTEGER(board->id), INTEGER(user_id));
    AUTO_JSON cJSON *own = cJSON_CreateObject();
    if (concerned && !board->superseded && !query_object(db, dropped, own, "dropped_out", err)) {
        return false;
    }
    if (waiting || own->child) {
        cJSON_AddBoolToObject(own, "waiting", waiting);
        cJSON_AddItemToObject(into, "my_carry_over", TAKE(own));
    }
    return true;
}

bool carry_over_describe_entry(struct db *db, int64_t submission_id, cJSON *into, struct error *err)
{
    return query_object(db,
                        SQL("SELECT description AS \"board:json\", finished_ms,"
                            " result AS \"result:json\" FROM latest_runs"
                            " CROSS JOIN submissions AS run ON run.id = run_id"
                            " JOIN submission_texts ON submission_id = run_id"
                            " JOIN board_details AS board ON board.id = board_id"
                            " WHERE entry_id = ? AND run_id <> entry_id",
                            INTEGER(submission_id)),
                        into, "carry_over", err);
}
