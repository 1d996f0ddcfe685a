// Problems and their boards.
#include "db/boards.h"
#include "db/events.h"
#include "db/submissions.h"
#include "server/handlers.h"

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
        if (!problem_progress(request->db, problem->slug, request->caller.id, summary, err)) {
            return false;
        }
    }
    return true;
}

bool problem_get(struct request *request, struct error *err)
{
    const struct problem *problem = NULL;
    bool is_open = false;
    if (!request_problem_state(request, request->parameter, &problem, &is_open, err)) {
        return false;
    }
    request_reply(request, problem_detail_json(problem));
    if (!is_open) {
        cJSON_AddTrueToObject(request->reply, "private");
    }
    return problem_progress(request->db, problem->slug, request->caller.id, request->reply, err);
}

bool all_problems_get(struct request *request, struct error *err)
{
    return problems_list_all(request->db, request->reply, err);
}

bool problem_open_practice(struct request *request, struct error *err)
{
    const struct problem *problem = NULL;
    return request_problem(request, request->parameter, &problem, err) &&
           problem_open(request->db, problem->slug, request->now_ms, err);
}

static bool choose_board(struct request *request, int64_t *board_id, struct error *err)
{
    const struct problem *problem = NULL;
    return request_problem(request, request->parameter, &problem, err) &&
           request_integer(request, "board", 1, INT32_MAX, board_id, err) &&
           board_choose(request->db, problem->slug, board_id, request->reply, err);
}

bool leaderboard_get(struct request *request, struct error *err)
{
    int64_t board_id = 0;
    struct page page;
    return choose_board(request, &board_id, err) && request_page(request, &page, err) &&
           boards_list(request->db, request->parameter, request->reply, err) &&
           board_entries(request->db, board_id, request->caller.id, page, request->reply, err);
}

bool statistics_get(struct request *request, struct error *err)
{
    int64_t board_id = 0;
    return choose_board(request, &board_id, err) &&
           board_statistics(request->db, board_id, request->reply, err);
}

bool solutions_get(struct request *request, struct error *err)
{
    const struct problem *problem = NULL;
    struct page page;
    bool solved = false;
    if (!request_problem(request, request->parameter, &problem, err) ||
        !request_page(request, &page, err) ||
        !problem_is_solved(request->db, problem->slug, request->caller.id, &solved, err)) {
        return false;
    }
    bool unlocked = solved || request->caller.role == ROLE_ADMIN;
    cJSON_AddBoolToObject(request->reply, "unlocked", unlocked);
    return submissions_published(request->db, problem->slug, unlocked, page, request->reply, err);
}
