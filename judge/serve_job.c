#include "judge/serve_job.h"

#include <string.h>

#include "base/words.h"
#include "judge/slots/result.h"

// A comparison or a baseline lets this many later jobs go first, since nobody's verdict waits on
// it.
#define INTERNAL_JOB_DELAY 50

static const char *const *read_words(const cJSON *array, struct words *words)
{
    const cJSON *word = NULL;
    cJSON_ArrayForEach (word, array) {
        words_add(words, cJSON_GetStringValue(word));
    }
    return (const char *const *)words->items;
}

// Yields NULL for a job that has no problem, or names one that is not here.
static bool find_problem(const struct catalogue *catalogue, const cJSON *message,
                         struct problem **fetched, const struct problem **problem,
                         struct error *err)
{
    const char *slug = json_string_or(message, "problem", "");
    const char *folder = json_string_or(message, "problem_folder", NULL);
    const char *version = json_string_or(message, "problem_version", NULL);
    if (folder && !problem_load(folder, fetched, err)) {
        return false;
    }
    *problem = folder ? *fetched : catalogue_find(catalogue, slug);
    return !version || (*problem && strcmp((*problem)->version, version) == 0) ||
           error_set(err, ERROR_CONFLICT, "the job needs version %s of %s, and this judge has %s",
                     version, slug, *problem ? (*problem)->version : "none");
}

static bool read_job(const cJSON *message, struct job *job, struct words *words, struct error *err)
{
    const char *kind = json_string_or(message, "kind", "submit");
    if (!json_get_string(message, "source", &job->source, err)) {
        return false;
    }
    job->source_bytes = strlen(job->source);
    if (!job_kind_parse(kind, &job->kind)) {
        return error_set(err, ERROR_UNSUPPORTED, "there is no kind of job \"%s\"", kind);
    }
    if (job->kind == JOB_PLAY) {
        job->arguments = read_words(json_member(message, "arguments"), words);
        job->fast_math = json_bool_or(message, "fast_math", false);
        job->debug = json_bool_or(message, "debug", false);
        return true;
    }
    const cJSON *sizes = json_member(message, "sizes");
    const char *slug = json_string_or(message, "problem", "");
    job->rivals = read_words(json_member(message, "rivals"), words);
    job->sizes = cJSON_IsObject(sizes) ? sizes : NULL;
    return job->problem || error_set(err, ERROR_NOT_FOUND, "there is no problem \"%s\"", slug);
}

cJSON *serve_job(struct slot *slot, const struct catalogue *catalogue, const cJSON *message,
                 uint64_t arrival, const struct job_observer *observer, struct error *reason)
{
    struct job job = {.arrival = arrival};
    AUTO_WORDS struct words words = {0};
    struct error err;
    AUTO_PROBLEM struct problem *fetched = NULL;
    if (!find_problem(catalogue, message, &fetched, &job.problem, reason)) {
        return NULL;
    }
    if (read_job(message, &job, &words, &err)) {
        job.arrival += job_kind_traits(job.kind)->internal ? INTERNAL_JOB_DELAY : 0;
        return slot_run(slot, &job, observer);
    }
    struct result result = result_begin();
    judge_describe(slot->judge, result.members);
    result_decide(&result, VERDICT_JUDGE_ERROR, "The judge cannot read the job: %s.", err.message);
    return result_finish(&result);
}
