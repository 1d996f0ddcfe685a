// What staff do with a screen's candidates.
#include "server/api/screens.h"

#include <string.h>

#include "base/memory.h"
#include "db/attempts.h"
#include "db/drafts.h"
#include "server/api/confirmation.h"
#include "server/api/handlers.h"
#include "server/events/people.h"
#include "server/events/redaction.h"

bool candidate_describe(struct request *request, const struct event *screen,
                        const struct standings *standings, int64_t id, cJSON *into,
                        struct error *err)
{
    struct sitting sitting;
    const struct row *row = standings_find(standings, id);
    BUG_UNLESS(row);
    if (!sitting_find(request->db, id, 0, &sitting, err) ||
        !candidate_read(request->db, id, standings->view.blind, into, err)) {
        return false;
    }
    cJSON_AddStringToObject(into, "state",
                            sitting_state_name(sitting_state(&sitting, request->now_ms)));
    cJSON_AddNumberToObject(into, "score", row->points);
    row_add_cells(standings, screen, row, into);
    return true;
}

bool candidates_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    AUTO_STANDINGS struct standings standings = {0};
    bool ok = request_standings(request, &screen, &standings, err);
    json_add_integer(request->reply, "now_ms", request->now_ms);
    cJSON_AddBoolToObject(request->reply, "blind", standings.view.blind);
    cJSON *list = cJSON_AddArrayToObject(request->reply, "candidates");
    for (size_t i = 0; ok && i < standings.count; i++) {
        ok = candidate_describe(request, &screen, &standings, standings.rows[i].entrant_id,
                                json_append_object(list), err);
    }
    return ok;
}

bool request_candidate(struct request *request, enum power least, struct event *screen,
                       struct sitting *sitting, struct error *err)
{
    int64_t id = 0;
    return request_id(request, &id, err) && sitting_find(request->db, id, 0, sitting, err) &&
           request_event_by_id(request, EVENT_SCREEN, sitting->event_id, least, screen, err);
}

bool submission_find_hidden(struct request *request, int64_t id, cJSON **candidate, struct error *err)
{
    AUTO_JSON cJSON *found = NULL;
    AUTO_EVENT struct event screen = {0};
    if (request->caller.role == ROLE_CANDIDATE || !access_allows(ACCESS_REVIEWER, &request->caller)) {
        return true;
    }
    if (!candidate_of_submission(request->db, id, &found, err) ||
        (found && !event_read(request->db, EVENT_SCREEN, json_integer(found, "event_id"),
                              request->caller.id, &screen, err))) {
        return false;
    }
    *candidate = screen.id && request_is_blind(request, &screen) ? TAKE(found) : NULL;
    return true;
}

static struct redaction *redaction_of(const cJSON *candidate)
{
    return redaction_new(json_string_or(candidate, "name", ""), json_string_or(candidate, "email", ""));
}

bool submission_hide_name(struct request *request, int64_t id, cJSON *submission, struct error *err)
{
    AUTO_JSON cJSON *candidate = NULL;
    if (!submission_find_hidden(request, id, &candidate, err)) {
        return false;
    }
    if (candidate) {
        AUTO_REDACTION struct redaction *redaction = redaction_of(candidate);
        redact_code(redaction, json_member(submission, "source"));
        redact_messages(redaction, submission);
    }
    return true;
}

// Applies `redact` to the reply, if the caller is not to see the candidate's name.
static bool hide_name(struct request *request, const struct event *screen, const struct sitting *sitting,
                      void (*redact)(const struct redaction *, cJSON *), struct error *err)
{
    AUTO_JSON cJSON *candidate = cJSON_CreateObject();
    if (sitting->preview || !request_is_blind(request, screen)) {
        return true;
    }
    if (!candidate_read(request->db, sitting->id, false, candidate, err)) {
        return false;
    }
    AUTO_REDACTION struct redaction *redaction = redaction_of(candidate);
    redact(redaction, request->reply);
    return true;
}

bool report_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    AUTO_STANDINGS struct standings standings = {0};
    struct sitting sitting;
    if (!request_candidate(request, POWER_REVIEW, &screen, &sitting, err)) {
        return false;
    }
    bool blind = request_is_blind(request, &screen);
    struct attempt_filter filter = {.event_id = screen.id,
                                    .entrant_id = sitting.id,
                                    .blind = blind,
                                    .oldest_first = true,
.explained = true,
                                    .page.limit = INT32_MAX};
    cJSON *reply = request->reply;
    cJSON_AddBoolToObject(reply, "blind", blind);
    return standings_load(request->db, &screen,
                          (struct standings_view){.blind = blind, .only_id = sitting.id},
                          &standings, err) &&
           event_describe(request, &screen, cJSON_AddObjectToObject(reply, "screen"), err) &&
           candidate_describe(request, &screen, &standings, sitting.id,
                              cJSON_AddObjectToObject(reply, "candidate"), err) &&
           attempts_list(request->db, &filter, reply, "attempts", err) &&
           notes_list(request->db, sitting.id, reply, err) &&
 hide_name(request, &screen, &sitting, redact_messages, err);
}

bool playback_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    AUTO_FREE char *starter = NULL;
    struct sitting sitting;
    size_t position = 0;
    if (!request_candidate(request, POWER_REVIEW, &screen, &sitting, err) ||
        !request_event_problem(request, &screen, &position, err) ||
        !request_starter(request, event_problem(&screen, position), &starter, err)) {
        return false;
    }
    const char *slug = event_problem(&screen, position);
    cJSON_AddStringToObject(request->reply, "problem", slug);
    cJSON_AddStringToObject(request->reply, "starter", starter);
    return draft_playback(request->db, sitting.id, slug, request->reply, err) &&
 hide_name(request, &screen, &sitting, redact_recording, err);
}

bool note_create(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    struct sitting sitting;
    const char *text = NULL;
    return request_candidate(request, POWER_REVIEW, &screen, &sitting, err) &&
           request_words(request, "text", PLAIN_TEXT_MAX_BYTES, &text, err) &&
           note_insert(request->db, sitting.id, request->caller.name, text, request->now_ms,
                       request->reply, err);
}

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
        return error_set(err, ERROR_CONFLICT,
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
            cJSON_ReplaceItemInObjectCaseSensitive(request->body, personal[i], cJSON_CreateString("corrected"));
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
