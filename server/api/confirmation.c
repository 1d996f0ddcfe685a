#include "server/api/confirmation.h"

#include <string.h>

#include "base/memory.h"
#include "db/messages.h"
#include "server/accounts/secret.h"

#define TOKEN_LETTERS 16

static void add_side(const struct row *row, const char *side, cJSON *into)
{
    const char *const names[] = {"rank", "points", "penalty_minutes", "entries"};
    const double values[] = {row->rank, row->points, (double)row->penalty_minutes, row->entries};
    for (size_t i = 0; i < ARRAY_COUNT(names); i++) {
        AUTO_FREE char *key = string_format("%s_%s", names[i], side);
        cJSON_AddNumberToObject(into, key, values[i]);
    }
}

// A row that is on one side only has rank 0 on the other. Until the results are revealed, the rank
// of somebody with nothing to their name is no standing.
static void add_change(const struct row *before, const struct row *after, const struct event *event,
                       cJSON *changes)
{
    const struct row *either = before ? before : after;
    const struct row absent = {0};
    before = before ? before : &absent;
    after = after ? after : &absent;
    bool is_ranked = event->revealed || before->points > 0 || after->points > 0;
    if (!either->preview && (before->points != after->points || before->entries != after->entries ||
                             before->penalty_minutes != after->penalty_minutes ||
                             (is_ranked && before->rank != after->rank))) {
        cJSON *change = json_append_object(changes);
        json_add_integer(change, "entrant", either->entrant_id);
        cJSON_AddStringToObject(change, "name", either->name);
        add_side(before, "before", change);
        add_side(after, "after", change);
    }
}

void standings_add_changes(const struct standings *before, const struct standings *after,
                           const struct event *event, cJSON *into)
{
    cJSON *changes = cJSON_AddArrayToObject(into, "ranks");
    for (const struct row *row = before->rows; row < before->rows + before->count; row++) {
        if (!standings_find(after, row->entrant_id)) {
            add_change(row, NULL, event, changes);
        }
    }
    for (const struct row *row = after->rows; row < after->rows + after->count; row++) {
        add_change(standings_find(before, row->entrant_id), row, event, changes);
    }
}

// Takes `consequences`, which has its `ranks` and `warnings`.
static bool confirm(struct request *request, cJSON *consequences, struct error *err)
{
    AUTO_JSON cJSON *taken = consequences;
    int count = cJSON_GetArraySize(json_member(taken, "ranks"));
    const cJSON *warning = json_member(taken, "warnings")->child;
    AUTO_FREE char *text = json_print(taken);
    struct secret token = secret_hash(text);
    token.text[TOKEN_LETTERS] = '\0';
    const char *given = request_query(request, "confirm") ?: "";
    if ((!count && !warning) || strcmp(given, token.text) == 0 || strcmp(given, "any") == 0) {
        return true;
    }
    AUTO_FREE char *cause =
        warning ? string_copy(warning->valuestring)
                : string_format("This would change %d standing%s.", count, count == 1 ? "" : "s");
    cJSON_AddStringToObject(taken, "confirm", token.text);
    request->consequences = TAKE(taken);
    return error_set(err, ERROR_CONFLICT,
                     "%s Nothing has changed yet: to go ahead, send it again with ?confirm=%s",
                     cause, token.text);
}

static cJSON *begin_consequences(const char *warning)
{
    cJSON *consequences = cJSON_CreateObject();
    cJSON_AddItemToArray(cJSON_AddArrayToObject(consequences, "warnings"),
                         warning ? cJSON_CreateString(warning) : NULL);
    return consequences;
}

bool warning_confirm(struct request *request, const char *warning, struct error *err)
{
    cJSON *consequences = begin_consequences(warning);
    cJSON_AddArrayToObject(consequences, "ranks");
    return confirm(request, consequences, err);
}

bool proposal_confirm(struct request *request, const struct event *event,
                      const struct proposal *proposal, struct error *err)
{
    AUTO_STANDINGS struct standings before = {0};
    AUTO_STANDINGS struct standings after = {0};
    if (!standings_load(request->db, event, (struct standings_view){0}, &before, err) ||
        !standings_load(request->db, proposal->event ?: event, proposal->view, &after, err)) {
        return false;
    }
    cJSON *consequences = begin_consequences(proposal->warning);
    standings_add_changes(&before, &after, event, consequences);
    bool loses_finals = before.final && !after.final;
    if (loses_finals) {
        json_append_format(
            json_member(consequences, "warnings"),
            "The finals would be discarded, and the times of the contest count again.");
    }
    request->changes_standings = loses_finals || json_member(consequences, "ranks")->child;
    return confirm(request, consequences, err);
}

bool change_announce(struct request *request, const struct event *event, const char *cause,
                     struct error *err)
{
    bool is_public = event->kind == EVENT_CONTEST && request->now_ms >= event->last_ends_ms &&
                     !contest_is_frozen(event, request->now_ms);
    AUTO_FREE char *text = string_format("The standings have changed: %s.", cause);
    return !request->changes_standings || !is_public ||
           announcement_insert_automatic(request->db, event->id, text, request->now_ms, err);
}
