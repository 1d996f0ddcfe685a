#include "judge/serve_job.h"

// A comparison or a baseline lets this many later jobs go first, since nobody's verdict waits on
// it.
#define INTERNAL_JOB_DELAY 50

// Leaves the job without a problem where it names one that is not here, in no version.
static bool find_problem(const struct problem_sources *problems, struct job *job,
                         struct problem **fetched, struct error *err)
{
    const char *slug = job->problem_slug ?: "";
    const struct problem *bundled = catalogue_find(&problems->bundled, slug);
    if (job->problem_folder && !problem_load(job->problem_folder, fetched, err)) {
        return false;
    }
    if (!*fetched && !bundled && !catalogue_load_one(problems->own_folder, slug, fetched, err) &&
        err->kind != ERROR_NOT_FOUND) {
        return false;
    }
    if (*fetched) {
        (*fetched)->untrusted = job->untrusted;
    }
    job->problem = *fetched ?: bundled;
    const char *version = job->problem ? job->problem->version : "none";
    return !job->problem_version || (job->problem && strcmp(version, job->problem_version) == 0) ||
           error_set(err, ERROR_CONFLICT, "the job needs version %s of %s, and this judge has %s",
                     job->problem_version, slug, version);
}

bool serve_job(struct slot *slot, const struct problem_sources *problems, const cJSON *message,
               uint64_t arrival, const struct job_observer *observer, struct result *result,
               struct error *err)
{
    AUTO_JOB struct job job = {0};
    AUTO_PROBLEM struct problem *fetched = NULL;
    struct error why;
    bool readable = job_from_json(message, &job, &why);
    const struct job_traits *traits = job_kind_traits(job.kind);
    if (readable && !traits->whole_program) {
        if (!find_problem(problems, &job, &fetched, err)) {
            return false;
        }
        readable = job.problem || error_set(&why, ERROR_NOT_FOUND, "there is no problem \"%s\"",
                                            job.problem_slug ?: "");
    }
    if (readable) {
        job.arrival = arrival + (traits->internal ? INTERNAL_JOB_DELAY : 0);
        *result = slot_run(slot, &job, observer);
    } else {
        judge_describe(slot->judge, result);
        result_decide(result, VERDICT_JUDGE_ERROR, "The judge cannot read the job: %s.",
                      why.message);
    }
    return true;
}
