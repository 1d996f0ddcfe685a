#include "db/boards.h"

#include <string.h>

#include "base/memory.h"
#include "db/carry_over_views.h"
#include "db/par.h"
#include "db/query.h"

#define BEST_BOARD_FIRST " ORDER BY preference DESC, id DESC"
// A board is opened for its par before anybody is on it, and may be superseded like that. A
// private problem has one only for the par of its screens.
#define IS_SHOWN                                                                                   \
    " problem IN open_problems AND (NOT superseded OR EXISTS (SELECT 1 FROM submissions WHERE "    \
    "board_id = board_details.id))"
#define SCORES_MAX 1000

bool board_ensure(struct db *db, const struct board_key *key, int64_t *id, struct error *err)
{
    struct query query =
        *SQL("SELECT id FROM boards WHERE (problem, problem_version, backend, device, toolchain,"
             " coalesce(cost_model, 0)) = (?, ?, ?, ?, ?, ?)",
             TEXT(key->problem), TEXT(key->problem_version), TEXT(key->backend), TEXT(key->device),
             TEXT(key->toolchain), INTEGER(key->cost_model));
    if (!query_integer(db, &query, id, err)) {
        return false;
    }
    query.sql = "INSERT INTO boards (problem, problem_version, backend, device, toolchain,"
                " cost_model) VALUES (?, ?, ?, ?, ?, nullif(?, 0)) RETURNING id";
    return *id || query_integer(db, &query, id, err);
}

bool board_record_cost(struct db *db, int64_t submission_id, int64_t model, double units,
                       struct error *err)
{
    return query_run(db,
                     SQL("UPDATE submissions SET cost_model = ?, cost = ? WHERE id = ?",
                         INTEGER(model), REAL(units), INTEGER(submission_id)),
                     err);
}

bool board_choose(struct db *db, const char *problem, int64_t *id, cJSON *into, struct error *err)
{
    int64_t wanted = *id;
    bool ok = query_members(db,
                            SQL("SELECT description AS \"board:json\" FROM board_details"
                                " WHERE problem = ? AND ? IN (id, 0) AND" IS_SHOWN BEST_BOARD_FIRST
                                " LIMIT 1",
                                TEXT(problem), INTEGER(wanted)),
                            into, err);
    *id = json_integer(json_member(into, "board"), "id");
    return ok &&
           (*id || !wanted || error_set(err, ERROR_NOT_FOUND, "%s has no such board", problem));
}

bool boards_list(struct db *db, const char *problem, cJSON *into, struct error *err)
{
    return query_list(
        db,
        SQL("SELECT description AS \":json\" FROM board_details WHERE problem = ? AND" IS_SHOWN
                BEST_BOARD_FIRST,
            TEXT(problem)),
        into, "boards", err);
}

// Yields an empty board where there is none with the id.
static bool read_board(struct db *db, int64_t id, struct board_index **index,
                       const struct board **board, struct error *err)
{
    static const struct board empty = {.timed = true};
    if (!board_index_read(db, index, err)) {
        return false;
    }
    const struct board *found = board_index_find(*index, id);
    *board = found ? found : &empty;
    return true;
}

// A cost never goes under a name that a client could take for a time.
static void add_score(const struct board *board, double score, const char *time_key,
                      const char *cost_key, cJSON *into)
{
    if (score > 0) {
        cJSON_AddNumberToObject(into, board->timed ? time_key : cost_key, score);
    }
}

static void add_if(bool holds, const char *key, cJSON *into)
{
    if (holds) {
        cJSON_AddTrueToObject(into, key);
    }
}

static bool is_being_confirmed(const struct board *board, const struct board_row *row)
{
    return board->served && row->rank <= PODIUM && !row->comparison && row->score > 0 &&
           board_scored(board) > 1;
}

void board_row_describe(const struct board *board, const struct board_row *row, cJSON *into)
{
    json_add_integer(into, "rank", row->rank);
    json_add_integer(into, "submission", row->submission_id);
    add_score(board, row->score, "time_us", "cost", into);
    json_add_integer(into, "created_ms", row->created_ms);
    add_if(row->tied, "tied", into);
    add_if(row->copied, "copied", into);
    par_add_medal(board, row->score, into);
    add_if(is_being_confirmed(board, row), "confirming", into);
    if (row->comparison) {
        cJSON_AddNumberToObject(into, "noise", (int)(row->noise * 1e6 + 0.5) / 1e6);
    }
}

static bool describe_entry(struct db *db, const struct board *board, const struct board_row *row,
                           cJSON *into, struct error *err)
{
    bool ok = query_members(db,
                            SQL("SELECT name AS user, language FROM submissions"
                                " JOIN users ON users.id = user_id WHERE submissions.id = ?",
                                INTEGER(row->submission_id)),
                            into, err);
    board_row_describe(board, row, into);
    cJSON_AddBoolToObject(into, "published", row->published);
    return ok;
}

static bool add_own_entry(struct db *db, const struct board *board, int64_t user_id, cJSON *into,
                          struct error *err)
{
    const struct board_row *row = board_row_of(board, user_id);
    return !row || describe_entry(db, board, row, cJSON_AddObjectToObject(into, "me"), err);
}

static void add_baseline(const struct board *board, cJSON *into)
{
    cJSON *baseline = cJSON_Duplicate(json_member(board->facts, "baseline"), true);
    if (baseline) {
        size_t ahead = board_place(board, json_number_or(baseline, "time_us", 0), 0);
        json_add_integer(baseline, "ahead", (int64_t)ahead);
        cJSON_AddItemToObject(into, "baseline", baseline);
    }
}

static bool add_entries(struct db *db, const struct board *board, struct page page, cJSON *into,
                        struct error *err)
{
    int64_t total = (int64_t)board->count;
    json_add_integer(into, "total", total);
    cJSON *entries = cJSON_AddArrayToObject(into, "entries");
    for (size_t i = page.offset; i < board->count && i < (size_t)(page.offset + page.limit); i++) {
        if (!describe_entry(db, board, &board->rows[i], json_append_object(entries), err)) {
            return false;
        }
    }
    add_score(board, total ? board->rows[0].score : 0, "leader_us", "leader_cost", into);
    add_baseline(board, into);
    par_describe(board, into);
    return true;
}

bool board_entries(struct db *db, int64_t id, struct page page, cJSON *into, struct error *err)
{
    struct board_index *index = NULL;
    const struct board *board = NULL;
    if (!read_board(db, id, &index, &board, err) || !add_entries(db, board, page, into, err)) {
        return false;
    }
    carry_over_describe(index, board, into);
    return true;
}

bool board_entries_in(struct db *db, int64_t id, enum language language, struct page page,
                      int64_t user_id, cJSON *into, struct error *err)
{
    CLEANUP(board_free) struct board board = {0};
    return board_load_language(db, id, language, &board, err) &&
           add_entries(db, &board, page, into, err) &&
           add_own_entry(db, &board, user_id, into, err);
}

bool board_describe_own(struct db *db, int64_t id, int64_t user_id, cJSON *into, struct error *err)
{
    struct board_index *index = NULL;
    const struct board *board = NULL;
    return read_board(db, id, &index, &board, err) &&
           add_own_entry(db, board, user_id, into, err) &&
           carry_over_describe_own(db, index, board, user_id, into, err);
}

bool problem_progress(struct db *db, const char *problem, int64_t user_id, cJSON *into,
                      struct error *err)
{
    const struct query *progress =
        SQL("SELECT CASE WHEN EXISTS (SELECT 1 FROM solved WHERE problem = ?1 AND user_id = ?2)"
            "  THEN 'solved' WHEN count(*) > 0 THEN 'attempted' ELSE 'new' END AS state,"
            "  count(*) AS attempts,"
            "  (SELECT nullif(score, 0) FROM bests WHERE user_id = ?2 AND board_id ="
            "    (SELECT iif(timed, id, 0) FROM board_details WHERE problem = ?1" BEST_BOARD_FIRST
            ")) AS best_us"
            " FROM submissions WHERE problem = ?1 AND user_id = ?2 AND kind = 'submit'"
            "  AND purpose = 'practice' AND verdict NOT IN ('judge_error', 'cancelled')",
            TEXT(problem), INTEGER(user_id));
    if (user_id && !query_object(db, progress, into, "progress", err)) {
        return false;
    }
    cJSON *found = json_member(into, "progress");
    return strcmp(json_string_or(found, "state", ""), "solved") != 0 ||
           par_add_own_medal(db, problem, user_id, found, err);
}

bool problem_is_solved(struct db *db, const char *problem, int64_t user_id, bool *solved,
                       struct error *err)
{
    return query_exists(db,
                        SQL("SELECT 1 FROM solved WHERE problem = ? AND user_id = ?", TEXT(problem),
                            INTEGER(user_id)),
                        solved, err);
}

// A time inside the noise of the record ties with it, and is no new one.
static void drop_ties(const struct board *board, cJSON *records)
{
    struct board_row held = {0};
    for (cJSON *record = records->child, *next = NULL; record; record = next) {
        next = record->next;
        AUTO_JSON cJSON *score = cJSON_DetachItemFromObject(record, "score");
        AUTO_JSON cJSON *noise = cJSON_DetachItemFromObject(record, "noise");
        struct board_row row = {.score = score->valuedouble, .noise = (float)noise->valuedouble};
        if (board_ties(board, &row, held.score, held.noise)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(records, record));
        } else {
            add_score(board, row.score, "time_us", "cost", record);
            held = row;
        }
    }
}

static bool load_records(struct db *db, struct board *board, struct error *err)
{
    // Walks back from the leader: the record before one is the best entry that came before it.
    const struct query *records =
        SQL("WITH RECURSIVE records (id, submission, score) AS (SELECT 0, 1 << 62, 0 UNION ALL"
            " SELECT found.id, found.submission_id, found.score FROM records"
            " JOIN ranked AS found ON found.id ="
            " (SELECT id FROM ranked WHERE board_id = ?1 AND score > records.score"
            "  AND submission_id < records.submission AND merit IS NOT 'lost'"
            "  AND copy_of ISNULL ORDER BY score, submission_id))"
            " SELECT name AS user, submission, records.score,"
            " coalesce(noise, 0) AS noise, submissions.created_ms"
            " FROM records CROSS JOIN submissions USING (id)"
            " JOIN users ON users.id = user_id ORDER BY submission",
            INTEGER(board->id));
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    if (!query_list(db, records, found, "records", err)) {
        return false;
    }
    board->records = cJSON_DetachItemFromObject(found, "records");
    drop_ties(board, board->records);
    return true;
}

bool board_statistics(struct db *db, int64_t id, cJSON *into, struct error *err)
{
    struct board_index *index = NULL;
    if (!board_index_read(db, &index, err)) {
        return false;
    }
    struct board *board = board_index_find(index, id);
    if (!board || !board->timed) {
        cJSON_AddArrayToObject(into, "times_us");
        cJSON_AddArrayToObject(into, "records");
    }
    if (!board || !(board->timed || json_member(board->facts, "cost_model"))) {
        return true;
    }
    if (!board->records && !load_records(db, board, err)) {
        return false;
    }
    cJSON *scores = cJSON_AddArrayToObject(into, board->timed ? "times_us" : "costs");
    size_t scored = board_scored(board);
    size_t kept = scored < SCORES_MAX ? scored : SCORES_MAX;
    for (size_t i = 0; i < kept; i++) {
        cJSON_AddItemToArray(scores, cJSON_CreateNumber(board->rows[i * scored / kept].score));
    }
    cJSON_AddItemToObject(into, board->timed ? "records" : "cost_records",
                          cJSON_Duplicate(board->records, true));
    return true;
}

// Where an entry that is not its author's best would stand among other people's, which is never
// above that best.
static int64_t rank_beside(const struct board *board, const struct board_row *own, double score,
                           int64_t submission_id)
{
    size_t place = board_place(board, score, submission_id);
    if (&board->rows[place] <= own) {
        return own->rank;
    }
    const struct board_row *head = &board->rows[board->rows[place - 1].rank - 1];
    int64_t rank = board_ties(board, head, score, 0) ? head->rank : (int64_t)place + 1;
    return rank > own->rank ? rank - 1 : own->rank;
}

static void describe_standing(const struct board_index *index, const struct board *board,
                              int64_t submission_id, const cJSON *stored, cJSON *into)
{
    const struct board_row *own = board_row_of(board, json_integer(stored, "user_id"));
    double score = json_number_or(stored, "score", 0);
    bool best = own->submission_id == submission_id;
    json_add_integer(into, "rank",
                     best ? own->rank : rank_beside(board, own, score, submission_id));
    json_add_integer(into, "people", (int64_t)board->count);
    cJSON_AddBoolToObject(into, "personal_best", best);
    add_score(board, own->score, "best_us", "best_cost", into);
    add_score(board, json_number_or(stored, "previous", 0), "previous_best_us",
              "previous_best_cost", into);
    add_score(board, json_number_or(stored, "carried", 0), "carried_us", "carried_cost", into);
    cJSON_AddStringToObject(into, "leader", board_index_name(index, board->rows[0].user_id));
    add_score(board, board->rows[0].score, "leader_us", "leader_cost", into);
    add_if(best && own->tied, "tied", into);
    add_if(best && is_being_confirmed(board, own), "confirming", into);
    add_if(!best && score > 0 && score < own->score, "inside_noise", into);
    add_baseline(board, into);
    par_describe(board, into);
    par_add_medal(board, score, into);
}

bool board_describe_par(struct db *db, int64_t id, cJSON *into, struct error *err)
{
    struct board_index *index = NULL;
    const struct board *board = NULL;
    if (!read_board(db, id, &index, &board, err)) {
        return false;
    }
    add_baseline(board, into);
    par_describe(board, into);
    return true;
}

bool board_standing(struct db *db, int64_t submission_id, cJSON *into, struct error *err)
{
    AUTO_JSON cJSON *stored = NULL;
    struct board_index *index = NULL;
    const struct board *board = NULL;
    if (!query_row(
            db,
            SQL("SELECT description AS \"board:json\", board_id, user_id, confirmed_us,"
                " noise, iif(copy_of ISNULL, score, 0) AS score,"
                " iif(original_id, coalesce(time_us, cost), 0) AS carried,"
                " (SELECT min(+score) FROM ranked WHERE board_id = this.board_id"
                "  AND user_id = this.user_id AND submission_id < this.submission_id"
                "  AND merit IS NOT 'lost' AND copy_of ISNULL) AS previous"
                " FROM ranked AS this CROSS JOIN board_details AS board ON board.id = board_id"
                " WHERE this.id = ?1 OR original_id = ?1"
                " ORDER BY preference DESC, board.id DESC LIMIT 1",
                INTEGER(submission_id)),
            &stored, err) ||
        !read_board(db, json_integer(stored, "board_id"), &index, &board, err)) {
        return false;
    }
    if (board->count) {
        cJSON *standing = cJSON_AddObjectToObject(into, "standing");
        const char *const passed_on[] = {"board", "confirmed_us", "noise"};
        for (size_t i = 0; i < ARRAY_COUNT(passed_on); i++) {
            cJSON_AddItemToObject(standing, passed_on[i],
                                  cJSON_DetachItemFromObject(stored, passed_on[i]));
        }
        describe_standing(index, board, submission_id, stored, standing);
    }
    return true;
}
