#include "db/board_index.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "db/noise.h"
#include "db/query.h"

// Past this many changes at once, loading everything is quicker than moving rows.
#define NOTES_MAX 1024
#define SELECT_ROWS                                                                                \
    "SELECT user_id, submission_id, created_ms, comparison, score, noise, published, retry_ms,"    \
    " onto_id, judged, failures, job_id IS NOT NULL,"                                              \
    " (SELECT NOT superseded FROM board_details WHERE id = onto_id), carried, copied"              \
    " FROM bests LEFT JOIN carry_overs USING (board_id, user_id) WHERE board_id = ?"

// Finds a person's row.
struct row_key {
    int64_t user_id;
    int64_t submission_id;
    double score;
};

struct person {
    char name[USER_NAME_MAX_BYTES + 1];
};

struct noted_change {
    int64_t board_id;
    int64_t user_id; // 0 where the board's facts, jobs or records may have changed
};

static const char watchers[] =
    "CREATE TEMP TRIGGER note_best AFTER INSERT ON bests"
    " BEGIN SELECT note_change(new.board_id, new.user_id); END;"
    "CREATE TEMP TRIGGER note_lost_best AFTER DELETE ON bests"
    " BEGIN SELECT note_change(old.board_id, old.user_id); END;"
    "CREATE TEMP TRIGGER note_entry AFTER UPDATE OF disqualified_reason, merit, confirmed_us,"
    " strikes, created_ms ON submissions WHEN new.board_id"
    " BEGIN SELECT note_change(new.board_id, 0); END;"
    "CREATE TEMP TRIGGER note_new_carry_over AFTER INSERT ON carry_overs"
    " BEGIN SELECT note_change(new.board_id, new.user_id); END;"
    "CREATE TEMP TRIGGER note_carry_over AFTER UPDATE ON carry_overs"
    " BEGIN SELECT note_change(new.board_id, new.user_id); END;"
    "CREATE TEMP TRIGGER note_new_board AFTER INSERT ON boards"
    " BEGIN SELECT note_change(new.id, 0); END;"
    "CREATE TEMP TRIGGER note_board AFTER UPDATE ON boards"
    " BEGIN SELECT note_change(new.id, 0); END;"
    "CREATE TEMP TRIGGER note_job AFTER UPDATE ON board_jobs"
    " BEGIN SELECT note_change(new.board_id, 0); END";

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int compare_entries(double score, int64_t submission_id, const struct board_row *row)
{
    int order = compare(score > 0 ? score : INFINITY, row->score > 0 ? row->score : INFINITY);
    return order ? order : compare((double)submission_id, (double)row->submission_id);
}

static int by_merit(const void *a, const void *b)
{
    const struct board_row *row = a;
    return compare_entries(row->score, row->submission_id, b);
}

static int by_person(const void *a, const void *b)
{
    return compare((double)((const struct row_key *)a)->user_id,
                   (double)((const struct row_key *)b)->user_id);
}

static int by_problem(const void *a, const void *b)
{
    return strcmp(json_string_or((*(struct board *const *)a)->facts, "problem", ""),
                  json_string_or((*(struct board *const *)b)->facts, "problem", ""));
}

size_t board_place(const struct board *board, double score, int64_t submission_id)
{
    size_t low = 0;
    for (size_t high = board->count; low < high;) {
        size_t middle = (low + high) / 2;
        bool after = compare_entries(score, submission_id, &board->rows[middle]) > 0;
        *(after ? &low : &high) = middle + after;
    }
    return low;
}

size_t board_scored(const struct board *board)
{
    return board_place(board, 0, 0);
}

static size_t key_place(const struct board *board, int64_t user_id)
{
    size_t low = 0;
    for (size_t high = board->count; low < high;) {
        size_t middle = (low + high) / 2;
        bool after = user_id > board->keys[middle].user_id;
        *(after ? &low : &high) = middle + after;
    }
    return low;
}

const struct board_row *board_row_of(const struct board *board, int64_t user_id)
{
    size_t at = key_place(board, user_id);
    if (at == board->count || board->keys[at].user_id != user_id) {
        return NULL;
    }
    return &board->rows[board_place(board, board->keys[at].score, board->keys[at].submission_id)];
}

struct board *board_index_find(const struct board_index *index, int64_t id)
{
    for (size_t i = 0; i < index->count; i++) {
        if (index->boards[i]->id == id) {
            return index->boards[i];
        }
    }
    return NULL;
}

static bool share_fact(const struct board *a, const struct board *b, const char *key)
{
    return strcmp(json_string_or(a->facts, key, ""), json_string_or(b->facts, key, "")) == 0;
}

bool board_is_related(const struct board *a, const struct board *b)
{
    return share_fact(a, b, "problem") && share_fact(a, b, "device");
}

const char *board_index_name(const struct board_index *index, int64_t user_id)
{
    BUG_UNLESS((size_t)user_id < index->people_count);
    return index->people[user_id].name;
}

bool board_ties(const struct board *board, const struct board_row *row, double score, double noise)
{
    return score > 0 &&
           (board->timed ? noise_hides(row->score, score, row->noise * row->score + noise * score)
                         : score == row->score);
}

static void rank_rows(struct board *board)
{
    board->last_comparison = 0;
    for (size_t i = 0, head = 0; i < board->count; i++) {
        struct board_row *row = &board->rows[i];
        row->tied = i > 0 && board_ties(board, &board->rows[head], row->score, row->noise);
        head = row->tied ? head : i;
        board->rows[head].tied = row->tied;
        row->rank = (int32_t)head + 1;
        row->shared_score = board->rows[head].score;
        if (row->comparison > board->last_comparison) {
            board->last_comparison = row->comparison;
        }
    }
}

// Room grows by powers of two.
static void *make_room(void *items, size_t count, size_t item_bytes)
{
    return count & (count - 1) ? items : memory_resize(items, count ? 2 * count : 1, item_bytes);
}

static void insert_row(struct board *board, const struct board_row *row, size_t at, size_t key_at)
{
    board->rows = make_room(board->rows, board->count, sizeof *board->rows);
    board->keys = make_room(board->keys, board->count, sizeof *board->keys);
    memmove(&board->rows[at + 1], &board->rows[at], (board->count - at) * sizeof *board->rows);
    memmove(&board->keys[key_at + 1], &board->keys[key_at],
            (board->count - key_at) * sizeof *board->keys);
    board->rows[at] = *row;
    board->keys[key_at] = (struct row_key){row->user_id, row->submission_id, row->score};
    board->count++;
}

static void remove_row(struct board *board, size_t at)
{
    size_t key_at = key_place(board, board->rows[at].user_id);
    board->count--;
    memmove(&board->rows[at], &board->rows[at + 1], (board->count - at) * sizeof *board->rows);
    memmove(&board->keys[key_at], &board->keys[key_at + 1],
            (board->count - key_at) * sizeof *board->keys);
}

static struct carry_state read_carry_state(sqlite3_stmt *found)
{
    return (struct carry_state){.retry_ms = sqlite3_column_int64(found, 7),
                                .onto_id = sqlite3_column_int(found, 8),
                                .judged = sqlite3_column_int(found, 9),
                                .failures = sqlite3_column_int(found, 10),
                                .queued = sqlite3_column_int(found, 11),
                                .settled = sqlite3_column_int(found, 12),
                                .carried = sqlite3_column_int(found, 13)};
}

static void read_row(void *row, sqlite3_stmt *found)
{
    *(struct board_row *)row = (struct board_row){.user_id = sqlite3_column_int64(found, 0),
                                                  .submission_id = sqlite3_column_int64(found, 1),
                                                  .created_ms = sqlite3_column_int64(found, 2),
                                                  .comparison = sqlite3_column_int64(found, 3),
                                                  .score = sqlite3_column_double(found, 4),
                                                  .noise = (float)sqlite3_column_double(found, 5),
                                                  .published = sqlite3_column_int(found, 6),
                                                  .copied = sqlite3_column_int(found, 14),
                                                  .carry = read_carry_state(found)};
}

static void append_row(void *context, sqlite3_stmt *found)
{
    struct board *board = context;
    struct board_row row;
    read_row(&row, found);
    insert_row(board, &row, board->count, board->count);
}

static void append_person(void *context, sqlite3_stmt *found)
{
    struct board_index *index = context;
    for (size_t id = (size_t)sqlite3_column_int64(found, 0); index->people_count <= id;) {
        index->people = make_room(index->people, index->people_count, sizeof *index->people);
        index->people[index->people_count++] = (struct person){""};
    }
    snprintf(index->people[index->people_count - 1].name, sizeof index->people->name, "%s",
             (const char *)sqlite3_column_text(found, 1));
}

// A name never changes, and ids only rise.
static bool load_people(struct db *db, struct board_index *index, struct error *err)
{
    return query_each(db,
                      SQL("SELECT id, name FROM users WHERE id >= ? ORDER BY id",
                          INTEGER((int64_t)index->people_count)),
                      append_person, index, err);
}

static bool load_facts(struct db *db, struct board *board, struct error *err)
{
    cJSON_Delete(TAKE(board->facts));
    cJSON_Delete(TAKE(board->records));
    bool ok =
        query_row(db,
                  SQL("SELECT problem, device, toolchain, cost_model, timed, current,"
                      " retired, superseded, par, plain AS \"plain:json\", tuned AS \"tuned:json\","
                      " problem IN (SELECT slug FROM problems) AS installed,"
                      " baseline AS \"baseline:json\" FROM board_details WHERE id = ?",
                      INTEGER(board->id)),
                  &board->facts, err);
    board->timed = json_integer(board->facts, "timed");
    board->current = json_integer(board->facts, "current");
    board->retired = json_integer(board->facts, "retired");
    board->superseded = json_integer(board->facts, "superseded");
    board->installed = json_integer(board->facts, "installed");
    board->par = json_number_or(board->facts, "par", 0);
    board->examined = false;
    board->par_retry_ms = 0;
    return ok;
}

// Does to the rows what loading them again would, which may take too long for one turn.
static void follow_retirement(struct board_index *index, const struct board *changed)
{
    for (size_t i = 0; i < index->count; i++) {
        struct board *board = index->boards[i];
        size_t count = board_is_related(board, changed) ? board->count : 0;
        board->backlog.examined &= !count;
        for (struct board_row *row = board->rows; count; row++, count--) {
            if (board == changed && !changed->superseded) {
                row->carry = (struct carry_state){0};
            } else if (row->carry.onto_id == changed->id) {
                row->carry.settled = !changed->superseded;
            }
        }
    }
    index->revision++;
}

static bool reload_facts(struct db *db, struct board_index *index, struct board *board,
                         struct error *err)
{
    bool was_superseded = board->superseded;
    double old_par = board->par;
    bool ok = load_facts(db, board, err);
    index->revision += board->par != old_par;
    if (board->superseded != was_superseded) {
        follow_retirement(index, board);
    }
    return ok;
}

static void put_in_order(struct board *board)
{
    if (board->count) {
        qsort(board->rows, board->count, sizeof *board->rows, by_merit);
        qsort(board->keys, board->count, sizeof *board->keys, by_person);
    }
    rank_rows(board);
}

// It chooses as the trigger choose_best does.
bool board_load_language(struct db *db, int64_t id, enum language language, struct board *board,
                         struct error *err)
{
    const struct query *rows = SQL(
        "SELECT user_id, submission_id, created_ms, iif(merit = 'holder', comparison, NULL),"
        " iif(copied, 0, score), iif(merit = 'holder', noise, NULL),"
        " (SELECT note IS NOT NULL FROM submissions WHERE id = submission_id), 0, 0, 0, 0, 0, 0, 0,"
        " copied"
        " FROM (SELECT user_id, submission_id, created_ms, merit, comparison, score, noise,"
        "  copy_of NOTNULL AS copied,"
        "  row_number() OVER (PARTITION BY user_id ORDER BY copy_of NOTNULL, merit IS 'lost',"
        "   score * iif(merit = 'holder', 0.995, 1) NULLS LAST, submission_id) AS place"
        "  FROM ranked WHERE board_id = ? AND language = ?) WHERE place = 1",
        INTEGER(id), TEXT(language_names[language]));
    board->id = id;
    bool ok = load_facts(db, board, err) && query_each(db, rows, append_row, board, err);
    put_in_order(board);
    return ok;
}

void board_free(struct board *board)
{
    cJSON_Delete(board->facts);
    cJSON_Delete(board->records);
    free(board->rows);
    free(board->keys);
}

static bool load_board(struct db *db, struct board_index *index, int64_t id, struct error *err)
{
    struct board *board = board_index_find(index, id);
    if (!board) {
        index->boards = make_room(index->boards, index->count, sizeof(struct board *));
        board = index->boards[index->count++] = memory_new(1, sizeof *board);
        board->id = id;
    }
    board->count = 0;
    board->backlog.examined = false;
    bool ok = load_facts(db, board, err) &&
              query_each(db, SQL(SELECT_ROWS, INTEGER(id)), append_row, board, err);
    put_in_order(board);
    qsort(index->boards, index->count, sizeof(struct board *), by_problem);
    index->revision++;
    return ok;
}

static bool load_all(struct db *db, struct board_index *index, struct error *err)
{
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    bool ok = query_list(db, SQL("SELECT id AS \":number\" FROM boards"), found, "ids", err);
    const cJSON *id = NULL;
    cJSON_ArrayForEach (id, json_member(found, "ids")) {
        ok = ok && load_board(db, index, (int64_t)id->valuedouble, err);
    }
    return ok;
}

static bool is_same(const struct board_row *a, const struct board_row *b)
{
    return a->submission_id == b->submission_id && a->score == b->score &&
           a->comparison == b->comparison && a->published == b->published &&
           a->carry.carried == b->carry.carried;
}

static bool load_row(struct db *db, struct board_index *index, struct board *board, int64_t user_id,
                     struct error *err)
{
    struct board_row row = {0};
    if (!query_each(db, SQL(SELECT_ROWS " AND user_id = ?", INTEGER(board->id), INTEGER(user_id)),
                    read_row, &row, err)) {
        return false;
    }
    const struct board_row *old = board_row_of(board, user_id);
    board->backlog.examined = false;
    if (is_same(&row, old ? old : &(struct board_row){0})) {
        if (old) {
            board->rows[old - board->rows].carry = row.carry;
        }
        return true;
    }
    if (old) {
        remove_row(board, (size_t)(old - board->rows));
    }
    size_t at = board_place(board, row.score, row.submission_id);
    if (row.user_id) {
        insert_row(board, &row, at, key_place(board, user_id));
    }
    if (!row.user_id || at == 0) {
        cJSON_Delete(TAKE(board->records));
    }
    rank_rows(board);
    board->examined = false;
    index->revision++;
    return true;
}

static bool take_note(struct db *db, struct board_index *index, struct noted_change note,
                      struct error *err)
{
    struct board *board = board_index_find(index, note.board_id);
    bool exists = false;
    if (board) {
        return note.user_id ? load_row(db, index, board, note.user_id, err)
                            : reload_facts(db, index, board, err);
    }
    // A note outlives a transaction that was rolled back.
    return query_exists(db, SQL("SELECT 1 FROM boards WHERE id = ?", INTEGER(note.board_id)),
                        &exists, err) &&
           (!exists || load_board(db, index, note.board_id, err));
}

static void note_change(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    struct board_index *index = sqlite3_user_data(context);
    struct noted_change note = {sqlite3_value_int64(values[0]), sqlite3_value_int64(values[1])};
    bool repeated =
        index->note_count && memcmp(&note, &index->notes[index->note_count - 1], sizeof note) == 0;
    if (!repeated && index->note_count < NOTES_MAX) {
        index->notes[index->note_count++] = note;
    }
}

static bool start(struct db *db, struct error *err)
{
    // A snapshot's connection hears of no change.
    BUG_UNLESS(!sqlite3_db_readonly(db->connection, "main"));
    CLEANUP(board_index_free) struct board_index *index = memory_new(1, sizeof *index);
    index->notes = memory_new(NOTES_MAX, sizeof *index->notes);
    index->note_count = NOTES_MAX;
    AUTO_ROLLBACK struct txn txn = {0};
    if (sqlite3_create_function(db->connection, "note_change", 2, SQLITE_UTF8, index, note_change,
                                NULL, NULL) != SQLITE_OK) {
        return query_failed(db, err);
    }
    if (!txn_begin(db, &txn, err) || !query_script(db, watchers, err) || !txn_commit(&txn, err)) {
        return false;
    }
    db->boards = TAKE(index);
    return true;
}

bool board_index_read(struct db *db, struct board_index **index, struct error *err)
{
    if (!db->boards && !start(db, err)) {
        return false;
    }
    struct board_index *boards = *index = db->boards;
    if (!boards->note_count) {
        return true;
    }
    bool ok = load_people(db, boards, err);
    if (boards->note_count == NOTES_MAX) {
        ok = ok && load_all(db, boards, err);
    } else {
        for (size_t i = 0; ok && i < boards->note_count; i++) {
            ok = take_note(db, boards, boards->notes[i], err);
        }
    }
    boards->note_count = ok ? 0 : NOTES_MAX;
    return ok;
}

void board_index_free(struct board_index **index)
{
    AUTO_FREE struct board_index *boards = TAKE(*index);
    if (!boards) {
        return;
    }
    for (size_t i = 0; i < boards->count; i++) {
        board_free(boards->boards[i]);
        free(boards->boards[i]);
    }
    free(boards->boards);
    free(boards->people);
    free(boards->notes);
}
