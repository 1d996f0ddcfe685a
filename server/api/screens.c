// What staff do with a screen's candidates.
#include "server/api/screens.h"

#include "base/memory.h"
#include "db/attempts.h"
#include "db/drafts.h"
#include "server/api/handlers.h"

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
           notes_list(request->db, sitting.id, reply, err);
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
    return draft_playback(request->db, sitting.id, slug, request->reply, err);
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

bool candidate_change(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    struct sitting sitting;
    return request_candidate(request, POWER_MANAGE, &screen, &sitting, err) &&
           request_number(request, "extra_ms", 0, EXTRA_MAX_MS, &sitting.extra_ms, err) &&
           request_number(request, "expires_ms", request->now_ms - DAY_MS,
                          request->now_ms + 366 * DAY_MS, &sitting.expires_ms, err) &&
           candidate_set_times(request->db, sitting.id, sitting.extra_ms, sitting.expires_ms,
                               request->now_ms, err);
}

bool candidate_remove(struct request *request, struct error *err)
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
