#include "db/par.h"

#include <string.h>

#include "base/memory.h"
#include "db/query.h"

static const struct {
    const char *name;
    double times_par; // at most
} medals[] = {{"gold", 1.1}, {"silver", 1.5}, {"bronze", 3}};

static void add_if_any(cJSON *into, const char *key, double value)
{
    if (value > 0) {
        cJSON_AddNumberToObject(into, key, value);
    }
}

static char *print_measurement(const char *hash, const struct result *result)
{
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "hash", hash);
    cJSON_AddNumberToObject(json, "score", result->cost ? result->cost->units : result->time_us);
    // Editorials work out their bounds for the first ranked case.
    if (result->timings.count) {
        add_if_any(json, "gb_per_s", result->timings.items[0].gb_per_s);
        add_if_any(json, "tflop_per_s", result->timings.items[0].tflop_per_s);
    }
    if (result->cost && result->cost->parts.count) {
        json_add_text(json, "limited_by", result->cost->parts.items[0].name);
    }
    return json_print(json);
}

bool par_record(struct db *db, int64_t board_id, const char *solution, const char *hash,
                const struct result *result, struct error *err)
{
    AUTO_FREE char *text = result ? print_measurement(hash, result) : NULL;
    return query_run(db,
                     SQL("UPDATE boards SET plain = iif(?1, ?2, plain), tuned = iif(?1, tuned, ?2)"
                         " WHERE id = ?3",
                         INTEGER(strcmp(solution, SOLUTION_PLAIN) == 0), TEXT(text),
                         INTEGER(board_id)),
                     err);
}

const char *par_measured_hash(const struct board *board, const char *solution)
{
    return json_string_or(json_member(board->facts, solution), "hash", "");
}

static cJSON *add_mark(const struct board *board, const char *solution, const char *key,
                       cJSON *into)
{
    const cJSON *measured = json_member(board->facts, solution);
    if (!measured) {
        return NULL;
    }
    double score = json_number_or(measured, "score", 0);
    cJSON *mark = cJSON_AddObjectToObject(into, key);
    json_merge(mark, measured);
    cJSON_DeleteItemFromObject(mark, "hash");
    cJSON_DeleteItemFromObject(mark, "score");
    cJSON_AddStringToObject(mark, "solution", solution);
    cJSON_AddNumberToObject(mark, board->timed ? "time_us" : "cost", score);
    json_add_integer(mark, "ahead", (int64_t)board_place(board, score, 0));
    return mark;
}

void par_describe(const struct board *board, cJSON *into)
{
    if (board->par_pending) {
        cJSON_AddTrueToObject(into, "par_pending");
    }
    add_mark(board, SOLUTION_PLAIN, "start", into);
    if (board->par <= 0) {
        return;
    }
    bool is_tuned =
        board->par == json_number_or(json_member(board->facts, SOLUTION_TUNED), "score", 0);
    cJSON *par = add_mark(board, is_tuned ? SOLUTION_TUNED : SOLUTION_PLAIN, "par", into);
    cJSON *limits = cJSON_AddObjectToObject(par, "medals");
    for (size_t i = 0; i < ARRAY_COUNT(medals); i++) {
        cJSON_AddNumberToObject(limits, medals[i].name, medals[i].times_par);
    }
}

void par_add_medal(const struct board *board, double score, cJSON *into)
{
    for (size_t i = 0; i < ARRAY_COUNT(medals); i++) {
        if (score > 0 && score <= medals[i].times_par * board->par) {
            cJSON_AddStringToObject(into, "medal", medals[i].name);
            return;
        }
    }
}

bool par_add_own_medal(struct db *db, const char *problem, int64_t user_id, cJSON *into,
                       struct error *err)
{
    AUTO_JSON cJSON *best = NULL;
    if (!query_row(db,
                   SQL("SELECT par, score FROM board_details CROSS JOIN bests ON board_id = id"
                       " WHERE problem = ? AND user_id = ? ORDER BY preference DESC, id DESC",
                       TEXT(problem), INTEGER(user_id)),
                   &best, err)) {
        return false;
    }
    par_add_medal(&(struct board){.par = json_number_or(best, "par", 0)},
                  json_number_or(best, "score", 0), into);
    return true;
}

bool par_list_jobs(struct db *db, cJSON *into, struct error *err)
{
    return query_list(db,
                      SQL("SELECT job_id AS id, device FROM board_jobs"
                          " CROSS JOIN boards ON boards.id = board_id"
                          " WHERE job_id > 0 AND kind IN (?, ?)",
                          TEXT(SOLUTION_PLAIN), TEXT(SOLUTION_TUNED)),
                      into, "jobs", err);
}

bool par_count_rivals(struct db *db, const char *device, bool takes_unpinned, int64_t most,
                      int64_t *count, struct error *err)
{
    return query_integer(
        db,
        SQL("SELECT count(*) FROM (SELECT 1 FROM json_each(json_array(?, '', iif(?, NULL, 0)))"
            " CROSS JOIN queue INDEXED BY queue_in_order"
            " WHERE running = 0 AND device IS atom AND user_id <> 0 LIMIT ?)",
            TEXT(device), INTEGER(takes_unpinned), INTEGER(most)),
        count, err);
}

bool par_list_screens_without_boards(struct db *db, cJSON *into, struct error *err)
{
    return query_list(db,
                      SQL("SELECT * FROM (SELECT DISTINCT problem, device FROM events"
                          "  CROSS JOIN event_problems ON event_id = id WHERE kind = 'screen')"
                          " AS asked WHERE NOT EXISTS (SELECT 1 FROM board_details"
                          "  WHERE problem = asked.problem AND device = asked.device"
                          "  AND NOT superseded)"),
                      into, "wanted", err);
}

bool par_read_screen(struct db *db, int64_t event_id, bool rejudged, double *kept, double *latest,
                     struct error *err)
{
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    bool ok = query_list(
        db,
        SQL("SELECT position, iif(moves AND kept, coalesce(present, kept), kept) AS kept,"
            " coalesce(iif(moves, present, counted), kept) AS latest"
            " FROM (SELECT *, ?2 AND problem = (SELECT rejudge_problem FROM events WHERE id = ?1)"
            "  AS moves FROM screen_pars WHERE event_id = ?1)",
            INTEGER(event_id), INTEGER(rejudged)),
        found, "problems", err);
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, json_member(found, "problems")) {
        kept[json_integer(row, "position")] = json_number_or(row, "kept", 0);
        latest[json_integer(row, "position")] = json_number_or(row, "latest", 0);
    }
    return ok;
}
