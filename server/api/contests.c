// A contest as it runs: its board, its submissions, its messages, and what follows its end.
#include <inttypes.h>

#include "db/attempts.h"
#include "db/messages.h"
#include "server/api/events.h"
#include "server/api/handlers.h"
#include "server/site/streams.h"

bool contest_events_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    return request_event(request, POWER_NONE, &contest, err) &&
           stream_open_contest(request, contest.id, err);
}

static void describe_totals(const struct standings *standings, size_t problem, cJSON *into)
{
    int solved = 0;
    int attempts = 0;
    for (const struct row *row = standings->rows; row < standings->rows + standings->count; row++) {
        solved += row->cells[problem].solved;
        attempts += row->cells[problem].attempts;
    }
    json_add_integer(into, "solved", solved);
    json_add_integer(into, "attempts", attempts);
}

static void describe_board(const struct standings *standings, const struct event *contest,
                           struct page page, cJSON *into)
{
    cJSON_AddBoolToObject(into, "final", standings->final);
    json_add_integer(into, "total", (int64_t)standings->count);
    cJSON *problems = cJSON_AddArrayToObject(into, "problems");
    cJSON *totals = cJSON_AddArrayToObject(into, "totals");
    for (size_t i = 0; i < standings->rules.problem_count; i++) {
        json_append_format(problems, "%s", event_problem(contest, i));
        describe_totals(standings, i, json_append_object(totals));
    }
    cJSON *rows = cJSON_AddArrayToObject(into, "rows");
    for (int64_t i = page.offset; i < page.offset + page.limit && i < (int64_t)standings->count;
         i++) {
        cJSON_AddItemToArray(rows, row_json(standings, contest, &standings->rows[i]));
    }
    const struct row *own = standings_find(standings, contest->entrant_id);
    cJSON_AddItemToObject(into, "me", own ? row_json(standings, contest, own) : NULL);
}

static bool read_scoreboard(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    struct page page;
    if (!request_event(request, POWER_NONE, &contest, err) || !request_page(request, &page, err)) {
        return false;
    }
    bool as_public =
        request_power(request, &contest) == POWER_NONE || request_switch(request, "public", false);
    struct standings_view view = {.frozen =
                                      as_public && contest_is_frozen(&contest, request->now_ms)};
    cJSON_AddBoolToObject(request->reply, "frozen", view.frozen);
    if (contest_phase(&contest, 0, request->now_ms) == PHASE_UPCOMING) {
        describe_board(&(struct standings){0}, &contest, page, request->reply);
        return true;
    }
    struct standings_cache *cache = &request->site->standings;
    struct score_rules rules = standings_rules(&contest, view.frozen);
    struct cached_standings cached =
        standings_cache_take(cache, contest.id, &rules, request->arrival_changes);
    if (!cached.event_id) {
        cached =
            (struct cached_standings){.event_id = contest.id, .changes = request->snapshot_changes};
        if (!standings_load(request->db, &contest, view, &cached.standings, err)) {
            standings_free(&cached.standings);
            return false;
        }
    }
    describe_board(&cached.standings, &contest, page, request->reply);
    standings_cache_put(cache, cached);
    return true;
}

bool scoreboard_get(struct request *request, struct error *err)
{
    return request_id(request, &request->shared_work, err) &&
           request_use_reader(request, read_scoreboard);
}

bool contest_submissions_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    struct attempt_filter filter = {.problem = request_query(request, "problem")};
    if (!request_event(request, POWER_NONE, &contest, err) ||
        !request_page(request, &filter.page, err) ||
        !request_integer(request, "entrant", 1, INT32_MAX, &filter.entrant_id, err)) {
        return false;
    }
    filter.event_id = contest.id;
    if (request_power(request, &contest) == POWER_NONE) {
        filter.entrant_id = contest.entrant_id ? contest.entrant_id : -1;
    }
    int64_t total = 0;
    bool ok = attempts_count(request->db, &filter, &total, err);
    json_add_integer(request->reply, "total", total);
    return ok && attempts_list(request->db, &filter, request->reply, "submissions", err);
}

bool messages_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    return request_event(request, POWER_NONE, &contest, err) &&
           messages_list(request->db, &contest, request_power(request, &contest) != POWER_NONE,
                         request->reply, err);
}

bool question_create(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    const char *text = NULL;
    const char *problem = "";
    if (!request_event(request, POWER_NONE, &contest, err)) {
        return false;
    }
    if (!contest.entrant_id) {
        return error_set(err, ERROR_FORBIDDEN, "enter the contest first");
    }
    if (!request_words(request, "text", PLAIN_TEXT_MAX_BYTES, &text, err) ||
        !request_text(request, "problem", NAME_MAX_BYTES, &problem, err)) {
        return false;
    }
    if (*problem &&
        (request->now_ms < contest.starts_ms || !event_has_problem(&contest, problem))) {
        return error_set(err, ERROR_INVALID, "the contest has not begun, or has no such problem");
    }
    int64_t id = 0;
    return message_insert(request->db, &contest, text, *problem ? problem : NULL, request->now_ms,
                          &id, err) &&
           message_read(request->db, id, request->reply, err);
}

// With an id of 0 it answers a new message that has no question.
static bool answer(struct request *request, const struct event *contest, int64_t id, bool is_public,
                   struct error *err)
{
    const char *text = NULL;
    AUTO_ROLLBACK struct txn txn = {0};
    if (!request_words(request, "text", PLAIN_TEXT_MAX_BYTES, &text, err) ||
        !txn_begin(request->db, &txn, err) ||
        (!id && !message_insert(request->db, contest, NULL, NULL, request->now_ms, &id, err)) ||
        !message_answer(request->db, id, text, is_public, request->now_ms, err) ||
        !txn_commit(&txn, err)) {
        return false;
    }
    streams_announce(request->site, contest->id);
    return message_read(request->db, id, request->reply, err);
}

bool announcement_create(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    return request_event(request, POWER_MANAGE, &contest, err) &&
           answer(request, &contest, 0, true, err);
}

bool question_answer(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    int64_t id = 0;
    int64_t contest_id = 0;
    bool is_public = false;
    return request_id(request, &id, err) && message_event(request->db, id, &contest_id, err) &&
           request_event_by_id(request, EVENT_CONTEST, contest_id, POWER_MANAGE, &contest, err) &&
           request_flag(request, "public", &is_public, err) &&
           answer(request, &contest, id, is_public, err);
}

bool announcement_withdraw(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    int64_t id = 0;
    int64_t contest_id = 0;
    if (!request_id(request, &id, err) || !message_event(request->db, id, &contest_id, err) ||
        !request_event_by_id(request, EVENT_CONTEST, contest_id, POWER_MANAGE, &contest, err) ||
        !announcement_delete(request->db, id, err)) {
        return false;
    }
    streams_announce(request->site, contest.id);
    return true;
}

// Revealed results are final, so nothing may be left that would change them by itself.
static bool check_settled(struct request *request, const struct event *contest, struct error *err)
{
    AUTO_JSON cJSON *unjudged = NULL;
    bool timing = false;
    if (contest->revealed) {
        return true;
    }
    if (!entries_find_unjudged(request->db, contest->id, &unjudged, err) ||
        !finals_are_running(request->db, contest->id, &timing, err)) {
        return false;
    }
    if (unjudged) {
        return error_set(err, ERROR_CONFLICT,
                         "wait until every entry has been judged: the queue has %" PRId64
                         ", one of them from %s",
                         json_integer(unjudged, "entries"), json_string_or(unjudged, "name", ""));
    }
    bool held = false;
    return (!timing || error_set(err, ERROR_CONFLICT, "wait for the finals, or discard them")) &&
           entries_are_held(request->db, contest->id, &held, err) &&
           (!held || event_check_unchanged(contest, NULL, err));
}

bool contest_reveal(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    if (!request_ended_contest(request, &contest, err) || !check_settled(request, &contest, err) ||
        !event_reveal(request->db, contest.id, err)) {
        return false;
    }
    streams_announce(request->site, contest.id);
    return event_describe(request, &contest, request->reply, err);
}

bool contest_open_practice(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    if (!request_ended_contest(request, &contest, err)) {
        return false;
    }
    if (contest_is_frozen(&contest, request->now_ms)) {
        return error_set(err, ERROR_CONFLICT, "reveal the results first");
    }
    AUTO_ROLLBACK struct txn txn = {0};
    bool ok = check_settled(request, &contest, err) && txn_begin(request->db, &txn, err) &&
              event_reveal(request->db, contest.id, err);
    for (size_t i = 0; ok && event_problem(&contest, i); i++) {
        ok = problem_open(request->db, event_problem(&contest, i), request->now_ms, err);
    }
    if (!ok || !txn_commit(&txn, err)) {
        return false;
    }
    streams_announce(request->site, contest.id);
    return event_describe(request, &contest, request->reply, err);
}
