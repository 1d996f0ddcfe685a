// What an organiser changes about a candidate: the decision, the clock and the name; and erasure.
#include <string.h>

#include "base/memory.h"
#include "server/api/confirmation.h"
#include "server/api/handlers.h"
#include "server/api/screens.h"
#include "server/events/people.h"

bool decision_set(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    struct sitting sitting;
    const char *decision = json_string_or(request->body, "decision", "");
    bool decided = strcmp(decision, "advance") == 0 || strcmp(decision, "reject") == 0;
    return request_candidate(request, POWER_MANAGE, &screen, &sitting, err) &&
           (decided || strcmp(decision, "undecided") == 0 ||
            error_set(err, ERROR_INVALID, "\"decision\" must be advance, reject or undecided")) &&
           candidate_decide(request->db, sitting.id, decided ? decision : NULL,
                            request->caller.name, request->now_ms, err);
}

// Sets the total. That reopens a sitting which ran out, if it then ends in the future.
static bool set_extra_time(struct request *request, struct sitting *sitting, int64_t extra_ms,
                           struct error *err)
{
    int64_t added_ms = extra_ms - sitting->extra_ms;
    bool has_time = sitting->ends_ms + added_ms > request->now_ms;
    sitting->extra_ms = extra_ms;
    if (!sitting->started_ms || !added_ms) {
        return true;
    }
    if (sitting_state(sitting, request->now_ms) != SITTING_FINISHED) {
        return warning_confirm(request, has_time ? NULL : "Their time would end at once.", err);
    }
    if (added_ms < 0 || !has_time || (sitting->finished_ms && !sitting->ran_out)) {
        return error_set(
            err, ERROR_CONFLICT,
            "that would not let them back in: give \"more_ms\", which counts from now");
    }
    sitting->finished_ms = 0;
    return true;
}

// The clock goes on from where it stopped, with whatever time was left on it.
static bool reopen(const struct request *request, struct sitting *sitting, int64_t more_ms,
                   struct error *err)
{
    int64_t stopped_ms = sitting->finished_ms ? sitting->finished_ms : sitting->ends_ms;
    if (!more_ms && stopped_ms >= sitting->ends_ms) {
        return error_set(err, ERROR_CONFLICT, "their time ran out: give \"more_ms\" instead");
    }
    sitting->paused_ms += request->now_ms - stopped_ms;
    sitting->finished_ms = 0;
    return true;
}

static bool read_clock(struct request *request, struct sitting *sitting, struct error *err)
{
    int64_t extra_ms = sitting->extra_ms;
    int64_t more_ms = 0;
    bool resume = false;
    if (!request_extra_time(request, &extra_ms, &more_ms, err) ||
        !request_flag(request, "resume", &resume, err) ||
        !request_number(request, "expires_ms", request->now_ms - DAY_MS,
                        request->now_ms + 366 * DAY_MS, &sitting->expires_ms, err)) {
        return false;
    }
    if (sitting->revoked && (more_ms || resume || extra_ms > sitting->extra_ms)) {
        return error_set(err, ERROR_CONFLICT, "their link is revoked: make a new one first");
    }
    if (!more_ms && !resume) {
        return set_extra_time(request, sitting, extra_ms, err);
    }
    sitting->extra_ms += more_ms;
    if (sitting->extra_ms > EXTRA_MAX_MS) {
        return error_set(err, ERROR_CONFLICT, "that would be more than 7 days of extra time");
    }
    return sitting_state(sitting, request->now_ms) == SITTING_FINISHED
               ? reopen(request, sitting, more_ms, err)
               : !resume || error_set(err, ERROR_CONFLICT, "they have not finished");
}

static bool correct(struct request *request, int64_t id, struct error *err)
{
    const char *name = NULL;
    const char *email = NULL;
    if ((json_member(request->body, "name") &&
         !request_words(request, "name", NAME_MAX_BYTES, &name, err)) ||
        !request_text(request, "email", NAME_MAX_BYTES, &email, err) ||
        (email && *email && !people_is_address(email) &&
         !error_set(err, ERROR_INVALID, "\"%s\" is not an email address", email)) ||
        !candidate_correct(request->db, id, name, email, err)) {
        return false;
    }
    // The audit log keeps the body, and outlives the candidate.
    const char *const personal[] = {"name", "email"};
    for (size_t i = 0; i < ARRAY_COUNT(personal); i++) {
        if (json_member(request->body, personal[i])) {
            cJSON_ReplaceItemInObjectCaseSensitive(request->body, personal[i],
                                                   cJSON_CreateString("corrected"));
            request->audit = "corrected a candidate";
        }
    }
    return true;
}

bool candidate_change(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    AUTO_ROLLBACK struct txn txn = {0};
    struct sitting sitting;
    return request_candidate(request, POWER_MANAGE, &screen, &sitting, err) &&
           read_clock(request, &sitting, err) && txn_begin(request->db, &txn, err) &&
           sitting_save_clock(request->db, &sitting, request->now_ms, err) &&
           correct(request, sitting.id, err) && txn_commit(&txn, err);
}

static bool erase_candidate(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    struct sitting sitting;
    if (!request_candidate(request, POWER_MANAGE, &screen, &sitting, err) ||
        !candidate_erase(request->db, &sitting, err)) {
        return false;
    }
    dispatch_forget_user(&request->site->dispatch, sitting.user_id);
    return true;
}

// A preview may hold a staff time.
static bool confirm_erasure(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    struct sitting sitting;
    if (!request_candidate(request, POWER_MANAGE, &screen, &sitting, err)) {
        return false;
    }
    struct proposal proposal = {.view.entrant = {.id = sitting.id, .disqualified = true}};
    return (!sitting.preview || proposal_confirm(request, &screen, &proposal, err)) &&
           request_return_to_loop(request, erase_candidate);
}

bool candidate_remove(struct request *request, struct error *err)
{
    (void)err;
    return request_use_reader(request, confirm_erasure);
}
