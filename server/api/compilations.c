// Compiles what somebody is typing, if a judge is idle. Nothing of it is stored.
#include "server/api/handlers.h"
#include "server/api/purpose.h"
#include "server/api/submit.h"

static const struct rate compilation_rate = {"drafts to compile", 30, MINUTE_MS};

// Only what the compiler says of the source goes back.
static void answer(void *context, const struct result *result)
{
    struct http_exchange *exchange = context;
    AUTO_JSON cJSON *reply = cJSON_CreateObject();
    cJSON_AddBoolToObject(reply, "done", result != NULL);
    if (result) {
        AUTO_JSON cJSON *whole = result_to_json(result);
        cJSON_AddBoolToObject(reply, "compiles", result->verdict == VERDICT_ACCEPTED);
        cJSON_AddItemToObject(reply, "diagnostics",
                              cJSON_DetachItemFromObject(whole, "diagnostics"));
    }
    AUTO_FREE char *text = json_print(reply);
    http_respond(exchange, 200, "application/json", text);
    http_resume(exchange);
}

bool compilation_create(struct request *request, struct error *err)
{
    // It may be asked for wherever a run of the examples may, which tells all of this and more.
    struct new_submission run = {.user_id = request->caller.id, .kind = job_kind_names[JOB_RUN]};
    const struct problem *problem = NULL;
    if (!json_get_string(request->body, "problem", &run.problem, err) ||
        !request_language(request, &run.language, err) ||
        !request_text(request, "device", KIB, &run.device, err) ||
        !submit_read_source(request, &run.source, err) ||
        !request_spend(request, &compilation_rate, request->caller.name, err) ||
        !purpose_decide(request, &run, err) ||
        !request_problem(request, run.problem, &problem, err)) {
        return false;
    }
    bool is_own = !catalogue_is_bundled(problem);
    AUTO_FREE char *digest = is_own ? package_digest_of_path(problem->folder) : NULL;
    struct job job = {
        .kind = JOB_COMPILE,
        .language = run.language,
        .source = run.source,
        .problem_slug = problem->slug,
        .problem_version = problem->version,
        .problem_package = digest,
        .problem_folder = is_own ? problem->folder : NULL,
        .untrusted = is_own,
        // Python that is compiled sees its cases, and could tell an entrant of a hidden one.
        .every_case = run.purpose == PURPOSE_PRACTICE};
    struct idle_request idle = {.job = &job,
                                .device = run.device,
                                .user_id = run.user_id,
                                .on_end = answer,
                                .context = request->exchange};
    if (!idle_start(&request->site->dispatch, &idle)) {
        cJSON_AddFalseToObject(request->reply, "done");
        return true;
    }
    http_pause(request->exchange);
    request->paused = true;
    return false;
}
