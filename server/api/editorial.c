#include "server/api/editorial.h"

#include "catalogue/solutions.h"
#include "db/par.h"
#include "server/accounts/rules.h"
#include "server/api/handlers.h"

static const char *const state_names[] = {[EDITORIAL_OPEN] = "open",
                                          [EDITORIAL_UNSOLVED] = "unsolved",
                                          [EDITORIAL_SIGNED_OUT] = "signed_out",
                                          [EDITORIAL_IN_EVENT] = "in_event"};

// A visitor may be an entrant or a candidate who has signed out. Refusing them only while an event
// has the problem would tell what a screen asks.
bool request_editorial_state(const struct request *request, const char *slug,
                             enum editorial_state *state, struct error *err)
{
    bool in_contest = false;
    bool solved = false;
    if (!request_problem_is_in_contest(request, slug, &in_contest, err) ||
        !problem_is_solved(request->db, slug, request->caller.id, &solved, err)) {
        return false;
    }
    *state = in_contest || request->caller.role == ROLE_CANDIDATE ? EDITORIAL_IN_EVENT
             : !request->caller.id                                ? EDITORIAL_SIGNED_OUT
             : solved                                             ? EDITORIAL_OPEN
                                                                  : EDITORIAL_UNSOLVED;
    return true;
}

static void add_if_any(cJSON *into, const char *key, const struct buffer *text)
{
    if (text->bytes) {
        cJSON_AddStringToObject(into, key, text->data);
    }
}

bool editorial_get(struct request *request, struct error *err)
{
    const struct problem *problem = NULL;
    bool is_open = false;
    enum editorial_state state = EDITORIAL_IN_EVENT;
    if (!request_problem_state(request, request->parameter, &problem, &is_open, err) ||
        !request_editorial_state(request, problem->slug, &state, err)) {
        return false;
    }
    AUTO_BUFFER struct buffer text = {0};
    AUTO_BUFFER struct buffer source = {0};
    AUTO_BUFFER struct buffer hopper_source = {0};
    // A private problem may be asked again, so its contest's entrants never get to read it.
    if (is_open || access_allows(ACCESS_ORGANISER, &request->caller)) {
        problem_read_editorial(problem, &text);
        problem_read_solution(problem, SOLUTION_TUNED, &source);
        problem_read_solution(problem, "hopper", &hopper_source);
    }
    if (state == EDITORIAL_UNSOLVED && request_switch(request, "look", false)) {
        state = EDITORIAL_OPEN;
    }
    cJSON *reply = request->reply;
    bool has_any = text.bytes || source.bytes || hopper_source.bytes;
    cJSON_AddStringToObject(reply, "state", has_any ? state_names[state] : "none");
    if (state == EDITORIAL_OPEN) {
        add_if_any(reply, "text", &text);
        add_if_any(reply, "source", &source);
        add_if_any(reply, "hopper_source", &hopper_source);
    }
    int64_t board_id = 0;
    return board_choose(request->db, problem->slug, &board_id, reply, err) &&
           board_describe_par(request->db, board_id, reply, err);
}
