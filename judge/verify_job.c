// The kind of job `verify`: proves a package as `problem verify` does, and then judges a few
// mutants of a right solution. It is made of other jobs, which is why it is not in judge/jobs.
#include <poll.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>

#include "base/file.h"
#include "judge/jobs/jobs.h"
#include "judge/mutate.h"
#include "judge/verify.h"

// It holds a slot for no longer, whatever the package has.
#define LIMIT_S 600
// A judge whose result is too long for a message is restarted, with all its jobs.
#define REPORT_MAX_BYTES MIB
#define SEED 1

// Tells the job's observer of the parts, as steps of one stage.
struct parts {
    const struct judging *judging;
    const char *stage;
    int done;
    int total;
    bool begun;
};

static void hear_progress(void *context, const char *stage, int done, int total)
{
    (void)done, (void)total;
    struct parts *parts = context;
    if (strcmp(stage, "compiling") == 0) {
        parts->done += parts->begun && parts->done + 1 < parts->total;
        parts->begun = true;
    }
    judging_report(parts->judging, parts->stage, parts->done, parts->total);
}

static void hear_waiting(void *context)
{
    observer_tell_waiting(((const struct parts *)context)->judging->observer);
}

static bool is_readable(int fd)
{
    return poll(&(struct pollfd){fd, POLLIN, 0}, 1, 0) > 0;
}

// Makes `either` readable once the job is cancelled or its time is up.
static bool watch(int either, int timer, int cancel_fd, struct error *err)
{
    struct epoll_event readable = {.events = EPOLLIN};
    return (either >= 0 && timer >= 0 &&
            timerfd_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = LIMIT_S}, NULL) ==
                0 &&
            epoll_ctl(either, EPOLL_CTL_ADD, timer, &readable) == 0 &&
            (cancel_fd < 0 || epoll_ctl(either, EPOLL_CTL_ADD, cancel_fd, &readable) == 0)) ||
           error_errno(err, "cannot time the verification");
}

static const char *solution_to_mutate(const struct problem *problem)
{
    const char *name = NULL;
    for (size_t i = 0; i < problem->solution_count; i++) {
        const struct problem_solution *solution = &problem->solutions[i];
        if (solution->verdict == VERDICT_ACCEPTED &&
            (!name || strcmp(solution->name, "plain") == 0)) {
            name = solution->name;
        }
    }
    return name;
}

static void add_mutants(const struct mutation_report *report, struct result_mutants *mutants)
{
    mutants->solution = string_copy(report->solution);
    mutants->error = report->error ? string_copy(report->error) : NULL;
    mutants->possible = report->possible;
    FOR_ITEMS (mutant, &report->mutants) {
        mutants->judged += mutant->verdict != VERDICT_CANCELLED;
        if (mutant->outcome == MUTANT_SURVIVED) {
            *ITEMS_ADD(&mutants->survivors) =
                (struct result_survivor){.line = mutant->line,
                                         .before = string_copy(mutant->before),
                                         .after = string_copy(mutant->after)};
        }
    }
}

static bool prove(struct judging *judging, const struct job_observer *observer, struct error *err)
{
    const struct job *job = judging->job;
    struct verify_settings settings = {
        .passes = 1, .seed = SEED, .observer = observer, .arrival = job->arrival};
    struct verification report = verify_problem(judging->slot, job->problem, &settings);
    AUTO_JSON cJSON *json = record_to_json(&verification_type, &report);
    record_free(&verification_type, &report);
    AUTO_FREE char *printed = json_print(json);
    if (strlen(printed) > REPORT_MAX_BYTES) {
        cJSON_DeleteItemFromObject(json, "answers");
    }
    return record_from_json(&result_verification_type, json, ENSURE(judging->result.verification),
                            err);
}

static void mutate(struct judging *judging, const struct job_observer *observer)
{
    const struct job *job = judging->job;
    struct mutate_settings settings = {solution_to_mutate(job->problem), (size_t)job->mutants, SEED,
                                       observer, job->arrival};
    AUTO_MUTATION struct mutation *mutation = mutation_new(job->problem, &settings);
    add_mutants(mutation_work(mutation, judging->slot),
                ENSURE(judging->result.verification->mutants));
}

bool job_verify(struct judging *judging, struct error *err)
{
    const struct job *job = judging->job;
    struct result *result = &judging->result;
    AUTO_CLOSE int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    AUTO_CLOSE int either = epoll_create1(EPOLL_CLOEXEC);
    struct parts parts = {judging, "checking", .total = (int)job->problem->solution_count};
    struct job_observer observer = {hear_progress, NULL, &parts, either, hear_waiting};
    judging->slot->executor_used = false;
    judging_report(judging, "compiling", 0, 1);
    if (!watch(either, timer, judging->observer->cancel_fd, err) ||
        !prove(judging, &observer, err)) {
        return false;
    }
    const struct result_verification *verification = result->verification;
    if (verification->passed && job->mutants > 0) {
        // The first is the solution itself.
        parts = (struct parts){judging, "mutating", .total = (int)job->mutants + 1};
        mutate(judging, &observer);
    }
    if (is_readable(judging->observer->cancel_fd)) {
        result_decide(result, VERDICT_CANCELLED, "Cancelled.");
    } else if (verification->passed) {
        result_say(result, "The problem keeps every rule.");
    } else if (is_readable(timer)) {
        result_decide(result, VERDICT_TIME_LIMIT,
                      "Stopped at the limit of %d minutes. Keep fewer solutions, or quicker ones.",
                      LIMIT_S / 60);
    } else {
        result_decide(result, VERDICT_WRONG_ANSWER, "The problem breaks %zu rule%s.",
                      verification->findings.count, verification->findings.count == 1 ? "" : "s");
    }
    return true;
}
