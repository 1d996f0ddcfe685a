#include "fleet/supervisor.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/words.h"
#include "protocol/message.h"

#define BACKOFF_FIRST_MS 100
#define BACKOFF_MAX_MS 30000
#define REST_MAX_MS 5000
#define START_LIMIT_MS (5 * 60 * 1000)
#define STOP_GRACE_MS 3000

struct supervised_job {
    TAILQ_ENTRY(supervised_job) neighbours;
    void *owner; // NULL once abandoned
    int64_t id;
    cJSON *unsent; // NULL once the judge has it
    uint32_t source_hash;
    bool alone;
    bool idle;
    bool compiles; // it is idle, and leaves a compilation that a real job can use
    bool cancelled;
    int64_t heard_ms;
};

bool supervisor_message_ends_job(const cJSON *message)
{
    return message_is(message, "result") || message_is(message, "declined") ||
           message_is(message, "lost") || message_is(message, "returned");
}

static void end_job(struct supervisor *supervisor, struct supervised_judge *judge,
                    struct supervised_job *job, const cJSON *ending)
{
    TAILQ_REMOVE(&judge->jobs, job, neighbours);
    judge->job_count -= !job->idle;
    if (job->owner && ending) {
        supervisor->settings.hear(supervisor->settings.context, job->owner, ending);
    }
    cJSON_Delete(job->unsent);
    free(job);
}

static void explain_exit(int status, struct error *trouble)
{
    bool killed = WIFSIGNALED(status);
    error_format(trouble, ERROR_SYSTEM, "the worker ended with %s %d",
                 killed ? "signal" : "exit status",
                 killed ? WTERMSIG(status) : WEXITSTATUS(status));
}

static void go_down(struct supervisor *supervisor, struct supervised_judge *judge,
                    struct error *trouble)
{
    int status = process_stop(&judge->process, 0);
    if (trouble->kind == ERROR_NOT_FOUND) {
        explain_exit(status, trouble);
    }
    if (supervisor->was_ready || supervisor->count > 1) {
        log_error("judge %td is down, and restarts in %" PRId64 " ms: %s",
                  judge - supervisor->judges, judge->backoff_ms, trouble->message);
    }
    snprintf(judge->report.message, sizeof judge->report.message, "%s", trouble->message);
    judge->report.state = JUDGE_DOWN;
    judge->has_failed = supervisor->changed = true;
    judge->deadline_ms = clock_monotonic_ms() + judge->backoff_ms;
    judge->backoff_ms = MIN(2 * judge->backoff_ms, BACKOFF_MAX_MS);

    int started = 0;
    for (struct supervised_job *job = TAILQ_FIRST(&judge->jobs); job;
         job = TAILQ_NEXT(job, neighbours)) {
        started += !job->unsent && !job->idle;
    }
    AUTO_JSON cJSON *lost = message_new("lost");
    AUTO_JSON cJSON *returned = message_new("returned");
    json_add_text(lost, "message", trouble->message);
    cJSON_AddBoolToObject(lost, "blamed", started == 1);
    for (struct supervised_job *job = TAILQ_FIRST(&judge->jobs), *next = NULL; job; job = next) {
        next = TAILQ_NEXT(job, neighbours);
        end_job(supervisor, judge, job, job->unsent ? returned : lost);
    }
}

static void start_judge(struct supervisor *supervisor, struct supervised_judge *judge)
{
    AUTO_WORDS struct words command = {0};
    words_add_list(&command, supervisor->settings.command);
    if (!supervisor->settings.one_judge) {
        words_printf(&command, "--gpu=%td", judge - supervisor->judges);
    }
    judge->report.state = JUDGE_STARTING;
    judge->deadline_ms = clock_monotonic_ms() + START_LIMIT_MS;
    supervisor->changed = true;
    struct error trouble = {0};
    if (!process_start(&judge->process, (const char *const *)command.items, &trouble)) {
        go_down(supervisor, judge, &trouble);
    }
}

// The next turn starts them.
static void grow(struct supervisor *supervisor, double count)
{
    while ((double)supervisor->count < MIN(count, HOST_MAX_JUDGES)) {
        struct supervised_judge *judge = &supervisor->judges[supervisor->count++];
        *judge =
            (struct supervised_judge){.backoff_ms = BACKOFF_FIRST_MS, .rest_ms = BACKOFF_FIRST_MS};
        TAILQ_INIT(&judge->jobs);
    }
}

void supervisor_start(struct supervisor *supervisor, const struct supervisor_settings *settings)
{
    *supervisor = (struct supervisor){.settings = *settings};
    grow(supervisor, settings->command != NULL);
}

static bool take_ready(struct supervisor *supervisor, struct supervised_judge *judge,
                       const cJSON *message, struct error *err)
{
    struct judge_report *report = &judge->report;
    if (!report_read_ready(message, report, err)) {
        return error_prefix(err, "cannot take the worker's `ready`");
    }
    log_info("judge %td is judging on %s with %s", judge - supervisor->judges, report->device,
             report->toolchain);
    if (report->notice[0]) {
        log_warning("%s", report->notice);
    }
    report->state = JUDGE_UP;
    report->message[0] = '\0';
    judge->deadline_ms = INT64_MAX;
    supervisor->was_ready = supervisor->changed = true;
    return true;
}

void supervisor_rest(struct supervisor *supervisor, size_t judge, const char *reason)
{
    struct supervised_judge *rested = &supervisor->judges[judge];
    if (rested->report.state == JUDGE_UP) {
        snprintf(rested->report.message, sizeof rested->report.message, "%s", reason);
        rested->deadline_ms = clock_monotonic_ms() + rested->rest_ms;
        rested->rest_ms = MIN(2 * rested->rest_ms, REST_MAX_MS);
        rested->report.paused = supervisor->changed = true;
    }
}

static void weigh_ending(struct supervisor *supervisor, struct supervised_judge *judge,
                         const cJSON *ending)
{
    const cJSON *result = json_member(ending, "result");
    if (result && strcmp(json_string_or(result, "verdict", ""), "judge_error") != 0) {
        judge->backoff_ms = judge->rest_ms = BACKOFF_FIRST_MS;
        supervisor->changed |= judge->report.message[0] != '\0';
        judge->report.message[0] = '\0';
    } else if (!json_bool_or(result, "reference_failed", false)) {
        supervisor_rest(supervisor, (size_t)(judge - supervisor->judges),
                        json_string_or(result ? result : ending, "message", ""));
    }
}

static struct supervised_job *find_started(struct supervised_judge *judge, double id)
{
    for (struct supervised_job *job = TAILQ_FIRST(&judge->jobs); job;
         job = TAILQ_NEXT(job, neighbours)) {
        if (!job->unsent && (double)job->id == id) {
            return job;
        }
    }
    return NULL;
}

static bool take_message(struct supervisor *supervisor, struct supervised_judge *judge,
                         const cJSON *message, struct error *err)
{
    if (!supervisor->settings.one_judge) {
        grow(supervisor, json_number_or(message, "gpus", 0));
    }
    if (message_is(message, "failed")) {
        return error_set(err, ERROR_SYSTEM, "%s", json_string_or(message, "message", "it failed"));
    }
    if (message_is(message, "ready") && judge->report.state == JUDGE_STARTING) {
        return take_ready(supervisor, judge, message, err);
    }
    struct supervised_job *job = find_started(judge, json_number_or(message, "id", 0));
    if (!job) {
        return error_set(err, ERROR_SYSTEM, "the worker sent `%.40s` for a job that it lacks",
                         json_string_or(message, "type", ""));
    }
    job->heard_ms = clock_monotonic_ms();
    if (message_is(message, "result") || message_is(message, "declined")) {
        if (!job->idle) {
            weigh_ending(supervisor, judge, message);
        }
        end_job(supervisor, judge, job, message);
    } else if (job->owner && (message_is(message, "progress") || message_is(message, "output"))) {
        supervisor->settings.hear(supervisor->settings.context, job->owner, message);
    }
    return true;
}

// A job may be silent while each of the others has its turn on the GPU.
static int64_t patience_ends_ms(const struct supervisor *supervisor,
                                const struct supervised_judge *judge)
{
    int64_t soonest_ms = judge->report.state == JUDGE_STARTING ? judge->deadline_ms : INT64_MAX;
    for (struct supervised_job *job = TAILQ_FIRST(&judge->jobs); job;
         job = TAILQ_NEXT(job, neighbours)) {
        if (!job->unsent) {
            int64_t limit_ms = supervisor->settings.silence_limit_ms * judge->report.slots;
            soonest_ms = MIN(soonest_ms, job->heard_ms + limit_ms);
        }
    }
    return soonest_ms;
}

static bool hear_judge(struct supervisor *supervisor, struct supervised_judge *judge, short events,
                       struct error *err)
{
    if (!process_transfer(&judge->process, events, err)) {
        // A judge that dies with input unread resets the socket instead of closing it.
        err->kind = events & POLLHUP ? ERROR_NOT_FOUND : err->kind;
        return false;
    }
    for (;;) {
        AUTO_JSON cJSON *message = NULL;
        if (!json_line_take(&judge->process.incoming, &message, err)) {
            return error_prefix(err, "cannot read the worker's message");
        }
        if (!message) {
            break;
        }
        if (!take_message(supervisor, judge, message, err)) {
            return false;
        }
    }
    return clock_monotonic_ms() < patience_ends_ms(supervisor, judge) || events ||
           error_set(err, ERROR_SYSTEM, "the worker has stopped answering");
}

// Jobs start in the order given, so those that have started lead the list.
static void start_jobs(struct supervisor *supervisor, struct supervised_judge *judge)
{
    int64_t room = judge->report.slots;
    bool alone = false;
    for (struct supervised_job *job = TAILQ_FIRST(&judge->jobs), *next = NULL; job; job = next) {
        next = TAILQ_NEXT(job, neighbours);
        if (job->unsent && (job->cancelled || judge->report.state != JUDGE_UP)) {
            AUTO_JSON cJSON *returned = message_new("returned");
            end_job(supervisor, judge, job, returned);
            continue;
        }
        bool fits = job->idle || (room > 0 && (!job->alone || room == judge->report.slots));
        if (job->unsent && fits && !find_started(judge, (double)job->id)) {
            process_send(&judge->process, job->unsent);
            cJSON_Delete(TAKE(job->unsent));
            job->heard_ms = clock_monotonic_ms();
        }
        room = job->unsent || job->alone ? 0 : room - !job->idle;
        alone |= job->alone;
    }
    bool paused = judge->report.state == JUDGE_UP && (alone || judge->deadline_ms != INT64_MAX);
    supervisor->changed |= paused != judge->report.paused;
    judge->report.paused = paused;
}

static void turn_judge(struct supervisor *supervisor, struct supervised_judge *judge, short events)
{
    struct error trouble = {0};
    if (judge->report.state != JUDGE_DOWN && !hear_judge(supervisor, judge, events, &trouble)) {
        go_down(supervisor, judge, &trouble);
    }
    if (clock_monotonic_ms() >= judge->deadline_ms && judge->report.state == JUDGE_DOWN) {
        judge->report.restarts += judge->has_failed;
        start_judge(supervisor, judge);
    } else if (clock_monotonic_ms() >= judge->deadline_ms && judge->report.state == JUDGE_UP) {
        judge->deadline_ms = INT64_MAX;
    }
    start_jobs(supervisor, judge);
}

size_t supervisor_watch(const struct supervisor *supervisor, struct pollfd *watched)
{
    for (size_t i = 0; i < supervisor->count; i++) {
        watched[i] = process_watch(&supervisor->judges[i].process);
    }
    return supervisor->count;
}

bool supervisor_turn(struct supervisor *supervisor, const struct pollfd *watched, struct error *err)
{
    supervisor->stirred = false;
    for (size_t i = 0, count = supervisor->count; i < count; i++) {
        turn_judge(supervisor, &supervisor->judges[i], watched[i].revents);
    }
    bool hopeless = supervisor->count && !supervisor->was_ready;
    for (size_t i = 0; i < supervisor->count; i++) {
        hopeless &= supervisor->judges[i].has_failed;
    }
    return !hopeless || error_set(err, ERROR_SYSTEM, "cannot start a judge: %s",
                                  supervisor->judges[0].report.message);
}

int64_t supervisor_deadline_ms(const struct supervisor *supervisor)
{
    int64_t soonest_ms = supervisor->stirred ? 0 : INT64_MAX;
    for (const struct supervised_judge *judge = supervisor->judges;
         judge < supervisor->judges + supervisor->count; judge++) {
        int64_t patience_ms = patience_ends_ms(supervisor, judge);
        soonest_ms = MIN(soonest_ms, MIN(judge->deadline_ms, patience_ms));
    }
    return soonest_ms;
}

static void cancel_job(struct supervised_judge *judge, struct supervised_job *job)
{
    if (!job->unsent && !job->cancelled) {
        AUTO_JSON cJSON *cancel = message_new("cancel");
        json_add_integer(cancel, "id", job->id);
        process_send(&judge->process, cancel);
    }
    job->cancelled = true;
}

static struct supervised_job *add_job(struct supervisor *supervisor, size_t judge, cJSON *message,
                                      void *owner)
{
    struct supervised_job *job = memory_new(1, sizeof *job);
    *job = (struct supervised_job){.owner = owner,
                                   .id = json_integer(message, "id"),
                                   .unsent = message,
                                   .source_hash = text_hash(json_string_or(message, "source", ""))};
    TAILQ_INSERT_TAIL(&supervisor->judges[judge].jobs, job, neighbours);
    supervisor->stirred = true;
    return job;
}

void supervisor_give(struct supervisor *supervisor, size_t judge, cJSON *message, bool alone,
                     void *owner)
{
    struct supervised_judge *given = &supervisor->judges[judge];
    struct supervised_job *real = add_job(supervisor, judge, message, owner);
    real->alone = alone;
    given->job_count++;
    for (struct supervised_job *job = TAILQ_FIRST(&given->jobs); job;
         job = TAILQ_NEXT(job, neighbours)) {
        // A job whose own source is being compiled would only have to start that again.
        bool is_of_use = job->compiles && job->source_hash == real->source_hash && !alone &&
                         given->job_count == 1;
        if (job->idle && !is_of_use) {
            cancel_job(given, job);
        }
    }
}

void supervisor_give_idle(struct supervisor *supervisor, size_t judge, cJSON *message, void *owner)
{
    struct supervised_job *job = add_job(supervisor, judge, message, owner);
    job->idle = true;
    job->compiles = strcmp(json_string_or(message, "kind", ""), job_kind_names[JOB_COMPILE]) == 0;
}

bool supervisor_is_idle(const struct supervisor *supervisor, size_t judge, enum job_kind kind)
{
    const struct supervised_judge *asked = &supervisor->judges[judge];
    int64_t going_on = 0;
    int64_t ending = 0;
    for (struct supervised_job *job = TAILQ_FIRST(&asked->jobs); job;
         job = TAILQ_NEXT(job, neighbours)) {
        going_on += !job->cancelled && job->compiles == (kind == JOB_COMPILE);
        ending += job->cancelled;
    }
    const struct judge_report *report = &asked->report;
    return report->state == JUDGE_UP && !report->paused && !asked->job_count &&
           going_on < report->slots && ending <= report->slots;
}

static void cancel_owned(struct supervisor *supervisor, const void *owner, bool abandon)
{
    for (struct supervised_judge *judge = supervisor->judges;
         judge < supervisor->judges + supervisor->count; judge++) {
        for (struct supervised_job *job = TAILQ_FIRST(&judge->jobs); job;
             job = TAILQ_NEXT(job, neighbours)) {
            if (job->owner == owner) {
                cancel_job(judge, job);
                job->owner = abandon ? NULL : job->owner;
                supervisor->stirred = true;
            }
        }
    }
}

void supervisor_cancel(struct supervisor *supervisor, const void *owner)
{
    cancel_owned(supervisor, owner, false);
}

void supervisor_abandon(struct supervisor *supervisor, const void *owner)
{
    cancel_owned(supervisor, owner, true);
}

void supervisor_stop(struct supervisor *supervisor)
{
    for (struct supervised_judge *judge = supervisor->judges;
         judge < supervisor->judges + supervisor->count; judge++) {
        for (struct supervised_job *job = TAILQ_FIRST(&judge->jobs), *next = NULL; job;
             job = next) {
            next = TAILQ_NEXT(job, neighbours);
            cancel_job(judge, job);
            end_job(supervisor, judge, job, NULL);
        }
        process_hang_up(&judge->process);
    }
    int64_t deadline_ms = clock_monotonic_ms() + STOP_GRACE_MS;
    for (; supervisor->count; supervisor->count--) {
        process_stop(&supervisor->judges[supervisor->count - 1].process,
                     (int)(deadline_ms - clock_monotonic_ms()));
    }
}
