// Verifying an own problem's draft, and publishing it.
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "db/quotas.h"
#include "server/api/authoring.h"
#include "server/api/handlers.h"
#include "server/api/submit.h"
#include "server/site/submission_view.h"

#define MUTANTS_MAX 40

static const struct rate publishing_rate = {"revisions", 120, HOUR_MS};

// The request names the draft that its sender has seen.
static bool request_draft(const struct request *request, struct own_problem *own, struct error *err)
{
    const char *digest = NULL;
    return request_editable_problem(request, own, err) &&
           request_words(request, "digest", KIB, &digest, err) &&
           draft_check_unchanged(request, own, digest, err);
}

static bool check_idle(const struct own_problem *own, struct error *err)
{
    return !own->unfinished_id ||
           error_set(err, ERROR_CONFLICT, "a verification is under way: wait for it, or stop it");
}

bool verification_get(struct request *request, struct error *err)
{
    struct own_problem own;
    if (!request_own_problem(request, request->parameter, &own, err) ||
        !own_problem_describe_verification(request->db, request->parameter, request->reply, err)) {
        return false;
    }
    const struct dispatched_job *dispatched =
        dispatch_find_job(&request->site->dispatch, own.unfinished_id);
    struct live live = dispatched ? dispatched->live : (struct live){0};
    if (!dispatched && !queue_position(request->db, own.unfinished_id, &live.queue_position, err)) {
        return false;
    }
    live_describe(&live, json_member(request->reply, "verification"));
    return true;
}

static bool queue_verification(struct request *request, struct error *err)
{
    struct site *site = request->site;
    AUTO_FREE char *options =
        string_format("{\"mutants\":%" PRId64 "}", json_integer(request->carried, "mutants"));
    struct new_submission job = {.user_id = request->caller.id,
                                 .kind = job_kind_traits(JOB_VERIFY)->name,
                                 .problem = request->parameter,
                                 .source = "",
                                 .options = options,
                                 .created_ms = request->now_ms,
                                 .purpose = PURPOSE_TRIAL};
    struct own_problem own;
    int64_t id = 0;
    AUTO_ROLLBACK struct txn txn = {0};
    if (!request_draft(request, &own, err) || !check_idle(&own, err) ||
        !request_text(request, "device", KIB, &job.device, err) ||
        (job.device && !dispatch_check_device(&site->dispatch, job.device, err)) ||
        !quota_check(request->db, job.user_id, 0, false, err) ||
        !submit_admit_slow_job(request, job.kind, 1, err) || !txn_begin(request->db, &txn, err) ||
        !queue_add(request->db, &job, &id, err) ||
        !own_problem_verify(request->db, job.problem, id, err) || !txn_commit(&txn, err)) {
        return false;
    }
    if (*own.verified && !own.verified_is_published && strcmp(own.verified, own.draft) != 0) {
        problem_store_drop_folder(&site->store, job.problem, own.verified);
    }
    dispatch_queue_changed(&site->dispatch);
    return verification_get(request, err);
}

// A judge is given no package that it cannot load.
static bool plan_verifying(struct request *request, struct error *err)
{
    const struct problem_store *store = &request->site->store;
    const char *slug = request->parameter;
    AUTO_PACKAGE struct package package = {0};
    AUTO_PROBLEM struct problem *problem = NULL;
    struct own_problem own;
    int64_t mutants = 0;
    if (!request_draft(request, &own, err) || !check_idle(&own, err) ||
        !request_number(request, "mutants", 0, MUTANTS_MAX, &mutants, err) ||
        !problem_store_read(request->db, slug, own.draft, &package, err) ||
        !problem_store_try(store, slug, &package, &problem, err) ||
        !problem_store_unpack(store, request->db, slug, own.draft, err)) {
        return false;
    }
    request->carried = cJSON_CreateObject();
    json_add_integer(request->carried, "mutants", mutants);
    return request_return_to_loop(request, queue_verification);
}

bool verification_start(struct request *request, struct error *err)
{
    (void)err;
    return request_use_reader(request, plan_verifying);
}

bool verification_stop(struct request *request, struct error *err)
{
    struct own_problem own;
    return request_own_problem(request, request->parameter, &own, err) &&
           (!own.unfinished_id ||
            dispatch_cancel(&request->site->dispatch, own.unfinished_id, err));
}

static bool check_publishable(const struct request *request, struct own_problem *own,
                              struct error *err)
{
    return request_draft(request, own, err) &&
           (own->withdrawn || strcmp(own->draft, own->published) != 0 ||
            error_set(err, ERROR_CONFLICT, "this draft is published already")) &&
           (own->draft_has_passed ||
            error_set(err, ERROR_CONFLICT, "the draft must pass a verification first"));
}

static bool publish(struct request *request, struct error *err)
{
    struct problem_store *store = &request->site->store;
    struct own_problem own;
    return check_publishable(request, &own, err) &&
           problem_store_publish(store, request->db,
                                 problem_store_find(store, request->parameter, own.draft),
                                 request->caller.id, request->now_ms, err) &&
           request_use_reader(request, own_problem_get);
}

static bool plan_publishing(struct request *request, struct error *err)
{
    const struct problem *problem = NULL;
    struct own_problem own;
    return check_publishable(request, &own, err) &&
           problem_store_load(&request->site->store, request->db, request->parameter, own.draft,
                              &problem, err) &&
           request_return_to_loop(request, publish);
}

bool revision_create(struct request *request, struct error *err)
{
    return request_spend(request, &publishing_rate, request->caller.name, err) &&
           request_use_reader(request, plan_publishing);
}
