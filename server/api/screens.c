// What staff read of a screen's candidates, and their notes.
#include "server/api/screens.h"

#include "base/memory.h"
#include "db/attempts.h"
#include "db/drafts.h"
#include "server/api/handlers.h"
#include "server/api/starters.h"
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

bool submission_find_hidden(struct request *request, int64_t id, cJSON **candidate,
                            struct error *err)
{
    AUTO_JSON cJSON *found = NULL;
    AUTO_EVENT struct event screen = {0};
    if (request->caller.role == ROLE_CANDIDATE ||
        !access_allows(ACCESS_REVIEWER, &request->caller)) {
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
    return redaction_new(json_string_or(candidate, "name", ""),
                         json_string_or(candidate, "email", ""));
}

bool submission_hide_name(struct request *request, int64_t id, cJSON *submission, struct error *err)
{
    AUTO_JSON cJSON *candidate = NULL;
    if (!submission_find_hidden(request, id, &candidate, err)) {
        return false;
    }
    if (candidate) {
        AUTO_REDACTION struct redaction *redaction = redaction_of(candidate);
        redact_code(redaction, language_of_json(submission), json_member(submission, "source"));
        redact_messages(redaction, submission);
    }
    return true;
}

// Applies `redact` to the reply, if the caller is not to see the candidate's name.
static bool hide_name(struct request *request, const struct event *screen,
                      const struct sitting *sitting,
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
        !request_event_problem(request, &screen, &position, err)) {
        return false;
    }
    const char *slug = event_problem(&screen, position);
    if (!draft_languages(request->db, sitting.id, slug, request->reply, err)) {
        return false;
    }
    const char *name = request_query(request, "language")
                           ?: cJSON_GetStringValue(json_member(request->reply, "languages")->child);
    enum language language = __builtin_ctz(event_languages(&screen));
    if ((name && !language_parse(name, &language, err)) ||
        !starters_read(request, (struct starter_key){sitting.id, slug, language}, &starter, err)) {
        return false;
    }
    cJSON_AddStringToObject(request->reply, "language", language_names[language]);
    cJSON_AddStringToObject(request->reply, "problem", slug);
    cJSON_AddStringToObject(request->reply, "starter", starter);
    return draft_playback(request->db, sitting.id, slug, language, request->reply, err) &&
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
