#include "server/site/submission_view.h"

#include <inttypes.h>
#include <string.h>

#include "server/accounts/rules.h"

// Whatever is not named here is private, so that a new member starts so. Each list ends with NULL.
static const char *const public_members[] = {
    "id",       "user",   "kind",    "problem",     "status",    "created_ms",   "finished_ms",
    "verdict",  "device", "time_us", "ranked",      "published", "disqualified", "result",
    "standing", "title",  "cost",    "dropped_out", "copy_of",   "language",     NULL};
static const char *const published_members[] = {"source", "note", NULL};

enum sight submission_sight(const struct submission_facts *facts, const struct user *reader)
{
    if (!facts->author_id) {
        return SIGHT_NONE;
    }
    if (facts->author_id == reader->id || reader->role == ROLE_ADMIN) {
        return SIGHT_ALL;
    }
    if (facts->reader_on_team || event_power(reader, facts->reader_on_staff) != POWER_NONE) {
        return SIGHT_REVIEW;
    }
    if (!facts->ranked) {
        return SIGHT_NONE;
    }
    return facts->published && facts->reader_solved ? SIGHT_SOURCE : SIGHT_PUBLIC;
}

static bool report_missing(int64_t id, struct error *err)
{
    return error_set(err, ERROR_NOT_FOUND, "submission %" PRId64 " does not exist, or is not yours",
                     id);
}

bool request_submission(struct request *request, int64_t id, enum sight least, enum sight *sight,
                        struct error *err)
{
    struct submission_facts facts;
    if (!submission_facts(request->db, id, request->caller.id, &facts, err)) {
        return false;
    }
    if (facts.event_id && !facts.reader_on_team) {
        request->event_id = facts.event_id;
        request->audit = request->audit ? request->audit : "viewed a submission";
    }
    bool in_contest = false;
    if (facts.published &&
        !request_problem_is_in_contest(request, facts.problem, &in_contest, err)) {
        return false;
    }
    facts.reader_solved &= !in_contest;
    *sight = submission_sight(&facts, &request->caller);
    return *sight >= least || report_missing(id, err);
}

static bool is_listed(const char *const *names, const char *name)
{
    while (*names && strcmp(*names, name) != 0) {
        names++;
    }
    return *names != NULL;
}

static bool is_shown(const char *key, enum sight sight)
{
    return is_listed(public_members, key) ||
           (sight == SIGHT_SOURCE && is_listed(published_members, key));
}

static bool is_shown_in_result(const char *key, enum sight sight)
{
    (void)sight;
    const struct field *field = record_field(&result_type, key);
    return field && field->is_public;
}

static void keep_only(cJSON *object, bool (*is_kept)(const char *, enum sight), enum sight sight)
{
    for (cJSON *member = object ? object->child : NULL, *next = NULL; member; member = next) {
        next = member->next;
        if (!is_kept(member->string, sight)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(object, member));
        }
    }
}

void live_describe(const struct live *live, cJSON *into)
{
    if (live->queue_position) {
        cJSON_AddNumberToObject(into, "queue_position", (double)live->queue_position);
    }
    if (live->stage[0]) {
        json_add_text(into, "stage", live->stage);
        cJSON_AddNumberToObject(into, "done", (double)live->done);
        cJSON_AddNumberToObject(into, "total", (double)live->total);
    }
}

bool submission_view(struct site *site, int64_t id, enum sight sight, cJSON *into,
                     struct error *err)
{
    if (!submission_read(site->db, id, into, err) || !board_standing(site->db, id, into, err)) {
        return false;
    }
    if (!json_member(into, "id")) {
        return report_missing(id, err);
    }
    cJSON *result = json_member(into, "result");
    cJSON_AddItemToObject(into, "message", cJSON_Duplicate(json_member(result, "message"), false));
    const struct dispatched_job *dispatched = dispatch_find_job(&site->dispatch, id);
    struct live live = dispatched ? dispatched->live : (struct live){0};
    if (!dispatched && !result && !queue_position(site->db, id, &live.queue_position, err)) {
        return false;
    }
    live_describe(&live, into);
    if (examinations_hold(&site->dispatch, id)) {
        cJSON_AddTrueToObject(into, "examining");
    }
    if (dispatched && dispatched->output.bytes) {
        json_add_bytes(into, "output", dispatched->output.data, dispatched->output.bytes);
    }
    if (sight < SIGHT_REVIEW) {
        keep_only(into, is_shown, sight);
        keep_only(result, is_shown_in_result, sight);
    }
    return true;
}
