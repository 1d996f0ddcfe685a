// Problems and their boards.
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "db/boards.h"
#include "db/events.h"
#include "db/rankings.h"
#include "db/submissions.h"
#include "server/api/handlers.h"
#include "server/api/sitting.h"
#include "server/api/starters.h"
#include "server/site/par_scheduler.h"

// Adds `track_order`, if a track has the problem.
static void add_track_order(const cJSON *tracks, const char *slug, cJSON *into)
{
    int order = 0;
    const cJSON *track = NULL;
    cJSON_ArrayForEach (track, tracks) {
        const cJSON *step = NULL;
        cJSON_ArrayForEach (step, json_member(track, "steps")) {
            order++;
            if (strcmp(json_string_or(step, "problem", ""), slug) == 0) {
                json_add_integer(into, "track_order", order);
                return;
            }
        }
    }
}

static bool add_progress(struct request *request, const struct problem *problem, cJSON *into,
                         struct error *err)
{
    return ranking_solvers(request->db, problem->slug, into, err) &&
           problem_progress(request->db, problem->slug, request->caller.id, into, err);
}

bool problems_get(struct request *request, struct error *err)
{
    const struct catalogue *catalogue = &request->site->catalogue;
    cJSON *list = cJSON_AddArrayToObject(request->reply, "problems");
    for (size_t i = 0; i < catalogue->count; i++) {
        const struct problem *problem = catalogue->problems[i];
        bool is_open = false;
        if (!request_problem_is_open(request, problem->slug, &is_open, err)) {
            return false;
        }
        if (!is_open) {
            continue;
        }
        cJSON *summary = problem_summary_json(problem);
        cJSON_AddItemToArray(list, summary);
        add_track_order(request->site->tracks, problem->slug, summary);
        if (!add_progress(request, problem, summary, err)) {
            return false;
        }
    }
    return true;
}

static bool withhold_hints(struct request *request, const char *slug, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    struct sitting sitting;
    if (!request_sitting(request, &sitting, &screen, err)) {
        return false;
    }
    if (!json_bool_or(screen.json, "hints", true) && event_has_problem(&screen, slug)) {
        cJSON_ReplaceItemInObjectCaseSensitive(request->reply, "hints", cJSON_CreateArray());
    }
    return true;
}

static bool add_contest(struct request *request, const char *slug, struct error *err)
{
    cJSON *contest = NULL;
    bool ok =
        problem_find_contest(request->db, slug, &request->caller, request->now_ms, &contest, err);
    cJSON_AddItemToObject(request->reply, "contest", contest);
    return ok;
}

bool problem_get(struct request *request, struct error *err)
{
    const struct problem *problem = NULL;
    bool is_open = false;
    if (!request_problem_state(request, request->parameter, &problem, &is_open, err)) {
        return false;
    }
    request_reply(request, problem_detail_json(problem));
    if (is_open) {
        par_scheduler_want(request->site, problem);
    } else {
        cJSON_AddTrueToObject(request->reply, "private");
    }
    return (request->caller.role == ROLE_CANDIDATE ? withhold_hints(request, problem->slug, err)
                                                   : add_contest(request, problem->slug, err)) &&
           starters_add(request, problem->slug, err) &&
           add_progress(request, problem, request->reply, err);
}

bool all_problems_get(struct request *request, struct error *err)
{
    if (!problems_list_all(request->db, &request->caller, request->reply, err)) {
        return false;
    }
    cJSON *item = NULL;
    cJSON_ArrayForEach (item, json_member(request->reply, "problems")) {
        AUTO_JSON cJSON *summary = problem_summary_json(
            catalogue_find(&request->site->catalogue, json_string_or(item, "slug", "")));
        cJSON_AddItemToObject(item, "difficulty",
                              cJSON_DetachItemFromObject(summary, "difficulty"));
        cJSON_AddItemToObject(item, "tags", cJSON_DetachItemFromObject(summary, "tags"));
    }
    return true;
}

bool problem_open_practice(struct request *request, struct error *err)
{
    return request_problem_to_use(request, request->parameter, err) &&
           problem_open(request->db, request->parameter, request->now_ms, err);
}

typedef bool board_reader(struct request *request, int64_t board_id, struct page page,
                          struct error *err);

// Finds the reply in the cache, or has `read` make it. *found is NULL for a private problem, whose
// reply stays in the request: who may see that is not the same for everybody.
static bool read_shared(struct request *request, board_reader *read,
                        const struct cached_reply **found, struct error *err)
{
    int64_t board_id = 0;
    struct page page;
    if (!request_integer(request, "board", 1, INT32_MAX, &board_id, err) ||
        !request_page(request, &page, err)) {
        return false;
    }
    AUTO_FREE char *key = string_format("%s %" PRId64 " %" PRId64 " %" PRId64,
                                        request->exchange->path, board_id, page.limit, page.offset);
    *found = reply_cache_find(&request->site->replies, request->db, key);
    if (*found) {
        return true;
    }
    const struct problem *problem = NULL;
    bool is_open = false;
    if (!request_problem_state(request, request->parameter, &problem, &is_open, err) ||
        !board_choose(request->db, problem->slug, &board_id, request->reply, err) ||
        !read(request, board_id, page, err)) {
        return false;
    }
    if (is_open) {
        *found =
            reply_cache_put(&request->site->replies, request->db, key, request->reply, board_id);
    }
    return true;
}

static bool read_entries(struct request *request, int64_t board_id, struct page page,
                         struct error *err)
{
    return boards_list(request->db, request->parameter, request->reply, err) &&
           board_entries(request->db, board_id, page, request->reply, err);
}

static bool read_entries_in_language(struct request *request, struct error *err)
{
    int64_t board_id = 0;
    struct page page;
    enum language language = LANGUAGE_CUDA;
    const struct problem *problem = NULL;
    return request_integer(request, "board", 1, INT32_MAX, &board_id, err) &&
           request_page(request, &page, err) &&
           language_parse(request_query(request, "language"), &language, err) &&
           request_problem(request, request->parameter, &problem, err) &&
           board_choose(request->db, problem->slug, &board_id, request->reply, err) &&
           boards_list(request->db, problem->slug, request->reply, err) &&
           board_entries_in(request->db, board_id, language, page, request->caller.id,
                            request->reply, err);
}

bool leaderboard_get(struct request *request, struct error *err)
{
    if (request_query(request, "language")) {
        return request_use_reader(request, read_entries_in_language);
    }
    const struct cached_reply *shared = NULL;
    AUTO_JSON cJSON *own = cJSON_CreateObject();
    if (!read_shared(request, read_entries, &shared, err) ||
        (shared && request->caller.id &&
         !board_describe_own(request->db, shared->board_id, request->caller.id, own, err))) {
        return false;
    }
    AUTO_BUFFER struct buffer whole = {0};
    if (shared && own->child) {
        AUTO_FREE char *own_text = json_print(own);
        buffer_append(&whole, shared->text, strlen(shared->text) - strlen("}"));
        buffer_printf(&whole, ",%s", own_text + strlen("{"));
    }
    if (shared) {
        http_respond(request->exchange, 200, "application/json",
                     whole.bytes ? whole.data : shared->text);
    }
    return true;
}

static bool read_statistics(struct request *request, int64_t board_id, struct page page,
                            struct error *err)
{
    (void)page;
    return board_statistics(request->db, board_id, request->reply, err);
}

bool statistics_get(struct request *request, struct error *err)
{
    const struct cached_reply *shared = NULL;
    if (!read_shared(request, read_statistics, &shared, err)) {
        return false;
    }
    if (shared) {
        http_respond(request->exchange, 200, "application/json", shared->text);
    }
    return true;
}

bool solutions_get(struct request *request, struct error *err)
{
    const struct problem *problem = NULL;
    struct page page;
    bool solved = false;
    bool in_contest = false;
    if (!request_problem(request, request->parameter, &problem, err) ||
        !request_problem_is_in_contest(request, problem->slug, &in_contest, err) ||
        !request_page(request, &page, err) ||
        !problem_is_solved(request->db, problem->slug, request->caller.id, &solved, err)) {
        return false;
    }
    bool unlocked = (solved && !in_contest) || request->caller.role == ROLE_ADMIN;
    cJSON_AddBoolToObject(request->reply, "unlocked", unlocked);
    return submissions_published(request->db, problem->slug, unlocked, page, request->reply, err);
}
