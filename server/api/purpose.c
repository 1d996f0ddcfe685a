#include "server/api/purpose.h"

#include <inttypes.h>
#include <string.h>

#include "db/attempts.h"
#include "db/entrants.h"
#include "protocol/job_kind.h"
#include "server/api/sitting.h"

static bool make_entry(struct request *request, const struct event *event,
                       struct new_submission *submission, struct error *err)
{
    submission->purpose = PURPOSE_ENTRY;
    submission->entrant_id = event->entrant_id;
    struct attempt_filter own = {.event_id = event->id, .entrant_id = event->entrant_id};
    int64_t count = 0;
    return event_check_device(request, event, err) &&
           event_check_language(event, submission->language, err) &&
           attempts_count(request->db, &own, &count, err) &&
           (count < ATTEMPTS_MAX_EACH ||
            error_set(err, ERROR_CONFLICT, "you have made all %d submissions", ATTEMPTS_MAX_EACH));
}

static bool for_screen(struct request *request, struct new_submission *submission,
                       struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    struct sitting sitting;
    if (!request_sitting(request, &sitting, &screen, err)) {
        return false;
    }
    const char *warm_up = json_string_or(screen.json, "warm_up", NULL);
    if (warm_up && strcmp(submission->problem, warm_up) == 0 &&
        sitting_state(&sitting, request->now_ms) <= SITTING_OPENED) {
        submission->purpose = PURPOSE_TRIAL;
        return event_check_language(&screen, submission->language, err);
    }
    return sitting_check_work(request, &sitting, &screen, submission->problem, err) &&
           make_entry(request, &screen, submission, err);
}

static bool for_contest(struct request *request, struct new_submission *submission,
                        struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    AUTO_JSON cJSON *entrant = cJSON_CreateObject();
    int64_t id = 0;
    if (!request_number(request, "contest", 1, INT32_MAX, &id, err) ||
        !request_event_by_id(request, EVENT_CONTEST, id, POWER_NONE, &contest, err) ||
        !entrant_read(request->db, contest.entrant_id, entrant, err)) {
        return false;
    }
    if (!contest.entrant_id || json_bool_or(entrant, "disqualified", false)) {
        return error_set(err, ERROR_FORBIDDEN, "%s",
                         contest.entrant_id ? "you are disqualified" : "enter the contest first");
    }
    enum phase phase = contest_phase(&contest, json_integer(entrant, "extra_ms"), request->now_ms);
    if (phase != PHASE_RUNNING) {
        return error_set(err, ERROR_CONFLICT, "the contest has %s",
                         phase == PHASE_ENDED ? "ended" : "not begun");
    }
    return (event_has_problem(&contest, submission->problem) ||
            error_set(err, ERROR_NOT_FOUND, "this contest has no problem \"%.100s\"",
                      submission->problem)) &&
           make_entry(request, &contest, submission, err);
}

// The one rule of what an entrant or a candidate may learn: only a submission, which counts as an
// attempt, tells how fast their code is, or whether it is right on anything but the examples.
static bool check_tells_nothing(const struct request *request,
                                const struct new_submission *submission, struct error *err)
{
    if (!submission->problem || job_kind_named(submission->kind)->not_in_events) {
        return error_set(err, ERROR_FORBIDDEN,
                         "contests and screens do not take the kind %s: use submit or run",
                         submission->kind);
    }
    return !json_member(request->body, "sizes") ||
           error_set(
               err, ERROR_FORBIDDEN,
               "in contests and screens a run takes only the examples: submit to try other sizes");
}

// Practice would be a way round that rule, and would lose an entry that was sent there by mistake.
static bool check_no_contest_has(const struct request *request, const char *slug, struct error *err)
{
    AUTO_JSON cJSON *contest = NULL;
    if (!problem_find_contest(request->db, slug, &request->caller, request->now_ms, &contest,
                              err)) {
        return false;
    }
    int64_t id = json_integer(contest, "id");
    return !contest ||
           error_set(err, ERROR_FORBIDDEN,
                     "%s is not open for practice while \"%s\" runs: submit it in its contest, at "
                     "/contests/%" PRId64 " or with --contest %" PRId64,
                     slug, json_string_or(contest, "title", ""), id, id);
}

bool purpose_decide(struct request *request, struct new_submission *submission, struct error *err)
{
    bool candidate = request->caller.role == ROLE_CANDIDATE;
    if (candidate || json_member(request->body, "contest")) {
        return check_tells_nothing(request, submission, err) &&
               (candidate ? for_screen(request, submission, err)
                          : for_contest(request, submission, err));
    }
    if (!submission->problem) {
        return true;
    }
    const struct problem *problem = NULL;
    bool is_open = false;
    if (!request_problem_state(request, submission->problem, &problem, &is_open, err) ||
        !check_no_contest_has(request, problem->slug, err)) {
        return false;
    }
    submission->purpose = is_open ? PURPOSE_PRACTICE : PURPOSE_TRIAL;
    return is_open || access_allows(ACCESS_REVIEWER, &request->caller) ||
           error_set(err, ERROR_FORBIDDEN, "%s is not open for practice", problem->slug);
}
