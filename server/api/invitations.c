// Candidates' links: made, replaced and revoked. A preview is a candidate too.
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "db/revisions.h"
#include "server/accounts/secret.h"
#include "server/api/handlers.h"
#include "server/api/screens.h"
#include "server/site/mails.h"

#define SOLUTIONS_NAME "The problems' own solutions"

static void add_path(const struct secret *secret, cJSON *into)
{
    AUTO_FREE char *path = string_format("/screen#%s", secret->text);
    cJSON_AddStringToObject(into, "path", path);
}

bool candidate_invite(struct request *request, const struct event *screen, struct intake *intake,
                      bool preview, cJSON *link, struct error *err)
{
    struct secret secret = secret_new();
    struct secret hash = secret_hash(secret.text);
    struct new_candidate candidate = {.name = json_string_or(link, "name", ""),
                                      .email = json_string_or(link, "email", NULL),
                                      .preview = preview,
                                      .created_ms = request->now_ms,
                                      .expires_ms = request->now_ms +
                                                    event_setting(screen, "link_days") * DAY_MS,
                                      .link_hash = hash.text};
    int64_t id = 0;
    if (!candidate_insert(request->db, intake, &candidate, &id, err)) {
        return false;
    }
    json_add_integer(link, "id", id);
    json_add_integer(link, "expires_ms", candidate.expires_ms);
    add_path(&secret, link);
    if (preview || !candidate.email || !json_bool_or(request->body, "mail", false)) {
        return true;
    }
    cJSON_AddBoolToObject(link, "mailed", true);
    return mails_add_candidate_link(request->site, id, secret.text, err);
}

bool preview_create(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    AUTO_ROLLBACK struct txn txn = {0};
    struct intake intake;
    cJSON_AddStringToObject(request->reply, "name", request->caller.name);
    return request_event(request, POWER_REVIEW, &screen, err) &&
           txn_begin(request->db, &txn, err) &&
           intake_begin(request->db, screen.id, &intake, err) &&
           candidate_invite(request, &screen, &intake, true, request->reply, err) &&
           txn_commit(&txn, err);
}

static bool submit_solutions(struct request *request, const struct problem *problem,
                             const struct sitting *sitting, unsigned languages, int *count,
                             struct error *err)
{
    for (size_t i = 0; problem && i < problem->solution_count; i++) {
        enum language language = language_of_path(problem->solutions[i].path);
        if (problem->solutions[i].verdict != VERDICT_ACCEPTED ||
            !(languages & LANGUAGE_BIT(language))) {
            continue;
        }
        AUTO_BUFFER struct buffer file = {.limit_bytes = SOURCE_MAX_BYTES};
        if (!file_read(problem->solutions[i].path, &file, err)) {
            return false;
        }
        AUTO_FREE char *source = text_from_bytes(buffer_text(&file), file.bytes);
        struct new_submission submission = {.user_id = sitting->user_id,
                                            .kind = "submit",
                                            .problem = problem->slug,
                                            .language = language,
                                            .source = source,
                                            .options = "{}",
                                            .created_ms = request->now_ms,
                                            .purpose = PURPOSE_ENTRY,
                                            .entrant_id = sitting->id,
                                            .automatic = true};
        int64_t id = 0;
        if (!queue_add(request->db, &submission, &id, err)) {
            return false;
        }
        ++*count;
    }
    return true;
}

// As the screen has it, or NULL.
static bool find_problem(const struct request *request, const struct event *screen, size_t position,
                         const struct problem **problem, struct error *err)
{
    const char *slug = event_problem(screen, position);
    const cJSON *asked = cJSON_GetArrayItem(json_member(screen->json, "problems"), (int)position);
    int64_t kept = json_integer(asked, "kept_revision");
    AUTO_FREE char *digest = NULL;
    if (kept && !revision_find(request->db, slug, kept, &digest, err)) {
        return false;
    }
    *problem = digest ? problem_store_find(&request->site->store, slug, digest)
                      : catalogue_find(&request->site->catalogue, slug);
    return true;
}

bool screen_submit_solutions(struct request *request, const struct event *screen, int64_t *id,
                             struct error *err)
{
    AUTO_JSON cJSON *link = cJSON_CreateObject();
    AUTO_ROLLBACK struct txn txn = {0};
    struct intake intake;
    struct sitting sitting;
    int count = 0;
    cJSON_AddStringToObject(link, "name", SOLUTIONS_NAME);
    bool ok = txn_begin(request->db, &txn, err) &&
              intake_begin(request->db, screen->id, &intake, err) &&
              candidate_invite(request, screen, &intake, true, link, err) &&
              sitting_start(request->db, json_integer(link, "id"), request->now_ms, err) &&
              sitting_find(request->db, json_integer(link, "id"), 0, &sitting, err) &&
              sitting_finish(request->db, &sitting, request->now_ms, err);
    for (size_t i = 0; ok && event_problem(screen, i); i++) {
        const struct problem *problem = NULL;
        ok = find_problem(request, screen, i, &problem, err) &&
             submit_solutions(request, problem, &sitting, event_languages(screen), &count, err);
    }
    if (!ok || (count && !txn_commit(&txn, err))) {
        return false;
    }
    *id = count ? sitting.id : 0;
    dispatch_queue_changed(&request->site->dispatch);
    return true;
}

bool solutions_submit(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    int64_t id = 0;
    bool ok = request_event(request, POWER_MANAGE, &screen, err) &&
              event_check_device(request, &screen, err) &&
              screen_submit_solutions(request, &screen, &id, err) &&
              (id || error_set(err, ERROR_CONFLICT, "no problem comes with an accepted solution"));
    json_add_integer(request->reply, "id", id);
    return ok;
}

static bool replace_link(struct request *request, bool mail, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    AUTO_JSON cJSON *candidate = cJSON_CreateObject();
    AUTO_ROLLBACK struct txn txn = {0};
    struct sitting sitting;
    struct secret secret = secret_new();
    if (!request_candidate(request, POWER_MANAGE, &screen, &sitting, err) ||
        (mail && !mails_check_possible(request->site, err)) || !txn_begin(request->db, &txn, err) ||
        !candidate_set_link(request->db, sitting.id, secret_hash(secret.text).text, request->now_ms,
                            err) ||
        !candidate_read(request->db, sitting.id, false, candidate, err) ||
        (mail && !mails_add_candidate_link(request->site, sitting.id, secret.text, err)) ||
        !txn_commit(&txn, err)) {
        return false;
    }
    const char *const told[] = {"id", "name", "email", "expires_ms"};
    for (size_t i = 0; i < ARRAY_COUNT(told); i++) {
        cJSON_AddItemToObject(request->reply, told[i],
                              cJSON_DetachItemFromObject(candidate, told[i]));
    }
    add_path(&secret, request->reply);
    return true;
}

bool candidate_link_replace(struct request *request, struct error *err)
{
    return replace_link(request, false, err);
}

bool candidate_link_mail(struct request *request, struct error *err)
{
    cJSON_AddBoolToObject(request->reply, "mailed", true);
    return replace_link(request, true, err);
}

bool candidate_link_revoke(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    struct sitting sitting;
    return request_candidate(request, POWER_MANAGE, &screen, &sitting, err) &&
           candidate_set_link(request->db, sitting.id, NULL, request->now_ms, err);
}
