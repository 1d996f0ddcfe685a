#include "server/api/submit.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "catalogue/solutions.h"
#include "db/comparisons.h"
#include "db/quotas.h"
#include "db/submissions.h"
#include "protocol/job_kind.h"
#include "server/accounts/secret.h"
#include "server/api/handlers.h"
#include "server/api/purpose.h"
#include "server/events/similarity.h"

#define KEY_MAX_BYTES 128
#define SLOW_JOBS_MAX_EACH 2
#define PLAY_MAX_ARGUMENTS 32
#define PLAY_ARGUMENT_MAX_BYTES 256

static const struct rate submission_rate = {"submissions", 600, MINUTE_MS};
static const struct rate slow_rate = {"profiles, checks, comparisons and verifications", 120,
                                      HOUR_MS};

bool submit_read_draft(const struct request *request, const char **source, struct error *err)
{
    if (!json_get_string(request->body, "source", source, err)) {
        return false;
    }
    size_t bytes = strlen(*source);
    if (bytes > SOURCE_MAX_BYTES) {
        return error_set(err, ERROR_TOO_LARGE,
                         "the source is too large: %zu bytes as UTF-8, and the limit is %llu KiB",
                         bytes, SOURCE_MAX_BYTES / KIB);
    }
    return true;
}

bool submit_read_source(const struct request *request, const char **source, struct error *err)
{
    return submit_read_draft(request, source, err) &&
           (**source || error_set(err, ERROR_INVALID, "the source is empty"));
}

static bool arguments_fit(const cJSON *arguments)
{
    bool fit = cJSON_IsArray(arguments) && cJSON_GetArraySize(arguments) <= PLAY_MAX_ARGUMENTS;
    const cJSON *argument = NULL;
    cJSON_ArrayForEach (argument, arguments) {
        fit &= cJSON_IsString(argument) && strlen(argument->valuestring) <= PLAY_ARGUMENT_MAX_BYTES;
    }
    return fit;
}

bool submit_read_play_options(const cJSON *given, cJSON *options, struct error *err)
{
    const cJSON *arguments = json_member(given, "arguments");
    if (arguments && !arguments_fit(arguments)) {
        return error_set(err, ERROR_INVALID,
                         "\"arguments\" must be at most %d strings of up to %d bytes",
                         PLAY_MAX_ARGUMENTS, PLAY_ARGUMENT_MAX_BYTES);
    }
    cJSON_AddItemToObject(options, "arguments", cJSON_Duplicate(arguments, true));
    const char *const switches[] = {"fast_math", "debug"};
    for (size_t i = 0; i < ARRAY_COUNT(switches); i++) {
        const cJSON *value = json_member(given, switches[i]);
        if (value && !cJSON_IsBool(value)) {
            return error_set(err, ERROR_INVALID, "\"%s\" must be true or false", switches[i]);
        }
        cJSON_AddItemToObject(options, switches[i], cJSON_Duplicate(value, false));
    }
    return true;
}

// Such as "run, analyse and check".
static char *list_kinds(bool only_sized, const char *conjunction)
{
    AUTO_BUFFER struct buffer text = {0};
    const char *last = NULL;
    for (int kind = 0; kind < JOB_KIND_COUNT; kind++) {
        const struct job_traits *traits = job_kind_traits(kind);
        if (!traits->internal && (traits->sized || !only_sized)) {
            buffer_printf(&text, "%s%s", text.bytes ? ", " : "", last ?: "");
            last = traits->name;
        }
    }
    return string_format("%s %s %s", buffer_text(&text), conjunction, last);
}

static bool read_job(const struct request *request, struct new_submission *submission,
                     cJSON *options, struct error *err)
{
    if (!request_text(request, "kind", KIB, &submission->kind, err) ||
        !request_language(request, &submission->language, err)) {
        return false;
    }
    enum job_kind kind = JOB_SUBMIT;
    if (!job_kind_parse(submission->kind, &kind) || job_kind_traits(kind)->internal) {
        AUTO_FREE char *kinds = list_kinds(false, "or");
        return error_set(err, ERROR_INVALID, "\"kind\" must be %s", kinds);
    }
    if (job_kind_traits(kind)->whole_program) {
        return (submission->language == LANGUAGE_CUDA ||
                error_set(err, ERROR_INVALID, "a whole program must be in CUDA")) &&
               submit_read_play_options(request->body, options, err);
    }
    const cJSON *sizes = json_member(request->body, "sizes");
    if (sizes && !job_kind_traits(kind)->sized) {
        AUTO_FREE char *kinds = list_kinds(true, "and");
        return error_set(err, ERROR_INVALID, "\"sizes\" go only with the kinds %s", kinds);
    }
    cJSON_AddItemToObject(options, "sizes", cJSON_Duplicate(sizes, true));
    return json_get_string(request->body, "problem", &submission->problem, err);
}

static bool check_problem(const struct request *request, const char *slug, struct error *err)
{
    const struct problem *problem = NULL;
    const cJSON *sizes = json_member(request->body, "sizes");
    struct problem_case chosen;
    return !slug || (request_problem(request, slug, &problem, err) &&
                     (!sizes || problem_case_from_json(problem, sizes, &chosen, err)));
}

static bool check_device(const struct request *request, const struct new_submission *submission,
                         unsigned languages, struct error *err)
{
    const struct dispatch *dispatch = &request->site->dispatch;
    if (submission->entrant_id) {
        return !submission->device ||
               error_set(err, ERROR_INVALID,
                         "an entry runs on its event's device: omit \"device\"");
    }
    const char *device = job_kind_named(submission->kind)->on_emulator ? "" : submission->device;
    return (!submission->device || dispatch_check_device(dispatch, submission->device, err)) &&
           dispatch_check_languages(dispatch, device, languages, err);
}

static bool spend(struct request *request, struct rate rate, int64_t factor, struct error *err)
{
    rate.count *= factor;
    return request_spend(request, &rate, request->caller.name, err);
}

// A job is charged only as it runs, so one person's slow jobs could fill every slot.
bool submit_admit_slow_job(struct request *request, const char *kind, int64_t factor,
                           struct error *err)
{
    if (!job_kind_named(kind)->slow) {
        return true;
    }
    AUTO_JSON cJSON *own = cJSON_CreateObject();
    if (!submissions_unfinished_kinds(request->db, request->caller.id, own, err)) {
        return false;
    }
    int count = 0;
    const cJSON *unfinished = NULL;
    cJSON_ArrayForEach (unfinished, json_member(own, "kinds")) {
        count += job_kind_named(unfinished->valuestring)->slow;
    }
    if (count >= SLOW_JOBS_MAX_EACH) {
        return error_set(err, ERROR_TOO_MANY,
                         "you have %d unfinished %s: wait for one, or cancel one",
                         SLOW_JOBS_MAX_EACH, slow_rate.what);
    }
    return spend(request, slow_rate, factor, err);
}

static struct secret fingerprint(const struct request *request,
                                 const struct new_submission *submission)
{
    const cJSON *contest = json_member(request->body, "contest");
    AUTO_FREE char *place = contest ? json_print(contest) : string_copy("");
    AUTO_FREE char *whole = string_format(
        "%s%s%s%s\n%s\n%s\n%s", place, submission->device ? submission->device : "",
        submission->kind,
        submission->language == LANGUAGE_CUDA ? "" : language_names[submission->language],
        submission->problem ? submission->problem : "", submission->options, submission->source);
    return secret_hash(whole);
}

static const char *find_original(const struct request *request,
                                 const struct new_submission *submission)
{
    const struct problem *problem =
        strcmp(submission->kind, job_kind_names[JOB_SUBMIT]) == 0
            ? catalogue_find(&request->site->catalogue, submission->problem)
            : NULL;
    for (size_t i = 0; problem && i < problem->solution_count; i++) {
        AUTO_BUFFER struct buffer original = {0};
        const struct problem_solution *solution = &problem->solutions[i];
        if (solution->verdict == VERDICT_ACCEPTED &&
            language_of_path(solution->path) == submission->language &&
            problem_read_any_solution(solution, &original) &&
            source_is_copy(submission->source, original.data, submission->language)) {
            return solution->name;
        }
    }
    return NULL;
}

static bool enqueue(struct request *request, struct new_submission submission, unsigned languages,
                    int64_t *id, struct error *err)
{
    const char *key = http_header(request->exchange, "Idempotency-Key");
    struct secret hash = fingerprint(request, &submission);
    if (key && *key) {
        if (strlen(key) > KEY_MAX_BYTES) {
            return error_set(err, ERROR_INVALID, "the Idempotency-Key is longer than %d bytes",
                             KEY_MAX_BYTES);
        }
        submission.idempotency_key = key;
        submission.request_hash = hash.text;
    }
    if (!queue_find_repeat(request->db, &submission, id, err)) {
        return false;
    }
    if (*id) {
        return true;
    }
    int64_t factor = 0;
    // Only now, so that a repeat of what came in time is answered even after the deadline.
    if (!purpose_decide(request, &submission, err) ||
        !check_problem(request, submission.problem, err) ||
        !check_device(request, &submission, languages, err) ||
        !quota_check(request->db, submission.user_id, strlen(submission.source),
                     submission.purpose == PURPOSE_ENTRY, err) ||
        !limit_factor_read(request->db, submission.user_id, &factor, err) ||
        !submit_admit_slow_job(request, submission.kind, factor, err) ||
        !spend(request, submission_rate, factor, err)) {
        return false;
    }
    submission.copy_of = find_original(request, &submission);
    if (!queue_add(request->db, &submission, id, err)) {
        return false;
    }
    dispatch_queue_changed(&request->site->dispatch);
    return true;
}

// `languages` are all that its judge must have.
static bool acknowledge(struct request *request, struct new_submission submission,
                        unsigned languages, struct error *err)
{
    int64_t id = 0;
    if (!enqueue(request, submission, languages, &id, err)) {
        return false;
    }
    AUTO_FREE char *location = string_format(API "/submissions/%" PRId64, id);
    http_set_header(request->exchange, "Location", location);
    cJSON_AddNumberToObject(request->reply, "id", (double)id);
    return true;
}

bool submission_create(struct request *request, struct error *err)
{
    struct new_submission submission = {
        .user_id = request->caller.id, .kind = "submit", .created_ms = request->now_ms};
    AUTO_JSON cJSON *options = cJSON_CreateObject();
    if (!read_job(request, &submission, options, err) ||
        !request_text(request, "device", KIB, &submission.device, err) ||
        !submit_read_source(request, &submission.source, err)) {
        return false;
    }
    AUTO_FREE char *options_text = json_print(options);
    submission.options = options_text;
    return acknowledge(request, submission, LANGUAGE_BIT(submission.language), err);
}

bool comparison_create(struct request *request, struct error *err)
{
    struct line_up pair = {.count = 2};
    AUTO_JSON cJSON *found = NULL;
    if (!json_get_integer(request->body, "before", 1, INT32_MAX, &pair.ids[0], err) ||
        !json_get_integer(request->body, "after", 1, INT32_MAX, &pair.ids[1], err) ||
        !attempts_find_pair(request->db, request->caller.id, &pair, &found, err)) {
        return false;
    }
    if (!found) {
        return error_set(err, ERROR_INVALID,
                         "%" PRId64 " and %" PRId64
                         " must be your own accepted submissions or practice runs of one problem",
                         pair.ids[0], pair.ids[1]);
    }
    AUTO_FREE char *options = line_up_options(&pair);
    return acknowledge(request,
                       (struct new_submission){.user_id = request->caller.id,
                                               .kind = job_kind_traits(JOB_COMPARE)->name,
                                               .problem = json_string_or(found, "problem", ""),
                                               .language = language_of_json(found),
                                               .source = json_string_or(found, "source", ""),
                                               .options = options,
                                               .created_ms = request->now_ms},
                       languages_from_json(json_member(found, "languages")), err);
}
