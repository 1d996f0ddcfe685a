#include "fleet/crew.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/words.h"
#include "protocol/message.h"

#define BACKOFF_FIRST_MS 100
#define BACKOFF_MAX_MS 30000
#define REST_MAX_MS 5000
#define START_LIMIT_MS (5 * 60 * 1000)
#define STOP_GRACE_MS 3000

struct crew_job {
    TAILQ_ENTRY(crew_job) neighbours;
    void *owner; // NULL once abandoned
    int64_t id;
    cJSON *unsent; // NULL once the worker has it
    bool alone;
    bool cancelled;
    int64_t heard_ms;
};

bool crew_message_ends_job(const cJSON *message)
{
    return message_is(message, "result") || message_is(message, "declined") ||
           message_is(message, "lost") || message_is(message, "returned");
}

static void end_job(struct crew *crew, struct crew_judge *judge, struct crew_job *job,
                    const cJSON *ending)
{
    TAILQ_REMOVE(&judge->jobs, job, neighbours);
    judge->job_count--;
    if (job->owner && ending) {
        crew->settings.hear(crew->settings.context, job->owner, ending);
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

static void go_down(struct crew *crew, struct crew_judge *judge, struct error *trouble)
{
    int status = process_stop(&judge->process, 0);
    if (trouble->kind == ERROR_NOT_FOUND) {
        explain_exit(status, trouble);
    }
    if (crew->was_ready || crew->count > 1) {
        log_error("judge %td is down, and restarts in %" PRId64 " ms: %s", judge - crew->judges,
                  judge->backoff_ms, trouble->message);
    }
    snprintf(judge->report.message, sizeof judge->report.message, "%s", trouble->message);
    judge->report.state = JUDGE_DOWN;
    judge->has_failed = crew->changed = true;
    judge->deadline_ms = clock_monotonic_ms() + judge->backoff_ms;
    judge->backoff_ms = MIN(2 * judge->backoff_ms, BACKOFF_MAX_MS);

    int started = 0;
    for (struct crew_job *job = TAILQ_FIRST(&judge->jobs); job; job = TAILQ_NEXT(job, neighbours)) {
        started += !job->unsent;
    }
    AUTO_JSON cJSON *lost = message_new("lost");
    AUTO_JSON cJSON *returned = message_new("returned");
    json_add_text(lost, "message", trouble->message);
    cJSON_AddBoolToObject(lost, "blamed", started == 1);
    for (struct crew_job *job = TAILQ_FIRST(&judge->jobs), *next = NULL; job; job = next) {
        next = TAILQ_NEXT(job, neighbours);
        end_job(crew, judge, job, job->unsent ? returned : lost);
    }
}

static void start_worker(struct crew *crew, struct crew_judge *judge)
{
    AUTO_WORDS struct words command = {0};
    words_add_list(&command, crew->settings.command);
    if (!crew->settings.one_judge) {
        words_printf(&command, "--gpu=%td", judge - crew->judges);
    }
    judge->report.state = JUDGE_STARTING;
    judge->deadline_ms = clock_monotonic_ms() + START_LIMIT_MS;
    crew->changed = true;
    struct error trouble = {0};
    if (!process_start(&judge->process, (const char *const *)command.items, &trouble)) {
        go_down(crew, judge, &trouble);
    }
}

// The next turn starts them.
static void grow(struct crew *crew, double count)
{
    while ((double)crew->count < MIN(count, HOST_MAX_JUDGES)) {
        struct crew_judge *judge = &crew->judges[crew->count++];
        *judge = (struct crew_judge){.backoff_ms = BACKOFF_FIRST_MS, .rest_ms = BACKOFF_FIRST_MS};
        TAILQ_INIT(&judge->jobs);
    }
}

void crew_start(struct crew *crew, const struct crew_settings *settings)
{
    *crew = (struct crew){.settings = *settings};
    grow(crew, settings->command != NULL);
}

static bool take_ready(struct crew *crew, struct crew_judge *judge, const cJSON *message,
                       struct error *err)
{
    struct judge_report *report = &judge->report;
    if (!report_read_ready(message, report, err)) {
        return error_prefix(err, "cannot take the worker's `ready`");
    }
    log_info("judge %td is judging on %s with %s", judge - crew->judges, report->device,
             report->toolchain);
    if (report->notice[0]) {
        log_warning("%s", report->notice);
    }
    report->state = JUDGE_UP;
    report->message[0] = '\0';
    judge->deadline_ms = INT64_MAX;
    crew->was_ready = crew->changed = true;
    return true;
}

void crew_rest(struct crew *crew, size_t judge, const char *reason)
{
    struct crew_judge *rested = &crew->judges[judge];
    if (rested->report.state == JUDGE_UP) {
        snprintf(rested->report.message, sizeof rested->report.message, "%s", reason);
        rested->deadline_ms = clock_monotonic_ms() + rested->rest_ms;
        rested->rest_ms = MIN(2 * rested->rest_ms, REST_MAX_MS);
        rested->report.paused = crew->changed = true;
    }
}

static void weigh_ending(struct crew *crew, struct crew_judge *judge, const cJSON *ending)
{
    const cJSON *result = json_member(ending, "result");
    if (result && strcmp(json_string_or(result, "verdict", ""), "judge_error") != 0) {
        judge->backoff_ms = judge->rest_ms = BACKOFF_FIRST_MS;
        crew->changed |= judge->report.message[0] != '\0';
        judge->report.message[0] = '\0';
    } else {
        crew_rest(crew, (size_t)(judge - crew->judges),
                  json_string_or(result ? result : ending, "message", ""));
    }
}

static struct crew_job *find_started(struct crew_judge *judge, double id)
{
    for (struct crew_job *job = TAILQ_FIRST(&judge->jobs); job; job = TAILQ_NEXT(job, neighbours)) {
        if (!job->unsent && (double)job->id == id) {
            return job;
        }
    }
    return NULL;
}

static bool take_message(struct crew *crew, struct crew_judge *judge, const cJSON *message,
                         struct error *err)
{
    if (!crew->settings.one_judge) {
        grow(crew, json_number_or(message, "gpus", 0));
    }
    if (message_is(message, "failed")) {
        return error_set(err, ERROR_SYSTEM, "%s", json_string_or(message, "message", "it failed"));
    }
    if (message_is(message, "ready") && judge->report.state == JUDGE_STARTING) {
        return take_ready(crew, judge, message, err);
    }
    struct crew_job *job = find_started(judge, json_number_or(message, "id", 0));
    if (!job) {
        return error_set(err, ERROR_SYSTEM, "the worker sent `%.40s` for a job that it lacks",
                         json_string_or(message, "type", ""));
    }
    job->heard_ms = clock_monotonic_ms();
    if (message_is(message, "result") || message_is(message, "declined")) {
        weigh_ending(crew, judge, message);
        end_job(crew, judge, job, message);
    } else if (job->owner && (message_is(message, "progress") || message_is(message, "output"))) {
        crew->settings.hear(crew->settings.context, job->owner, message);
    }
    return true;
}

// A job may be silent while each of the others has its turn on the GPU.
static int64_t patience_ends_ms(const struct crew *crew, const struct crew_judge *judge)
{
    int64_t soonest_ms = judge->report.state == JUDGE_STARTING ? judge->deadline_ms : INT64_MAX;
    for (struct crew_job *job = TAILQ_FIRST(&judge->jobs); job; job = TAILQ_NEXT(job, neighbours)) {
        if (!job->unsent) {
            int64_t limit_ms = crew->settings.silence_limit_ms * judge->report.slots;
            soonest_ms = MIN(soonest_ms, job->heard_ms + limit_ms);
        }
    }
    return soonest_ms;
}

static bool hear_worker(struct crew *crew, struct crew_judge *judge, short events,
                        struct error *err)
{
    if (!process_transfer(&judge->process, events, err)) {
        // A worker that dies with input unread resets the socket instead of closing it.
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
        if (!take_message(crew, judge, message, err)) {
            return false;
        }
    }
    return clock_monotonic_ms() < patience_ends_ms(crew, judge) || events ||
           error_set(err, ERROR_SYSTEM, "the worker has stopped answering");
}

// Jobs start in the order given, so those that have started lead the list.
static void start_jobs(struct crew *crew, struct crew_judge *judge)
{
    int64_t room = judge->report.slots;
    bool alone = false;
    for (struct crew_job *job = TAILQ_FIRST(&judge->jobs), *next = NULL; job; job = next) {
        next = TAILQ_NEXT(job, neighbours);
        if (job->unsent && (job->cancelled || judge->report.state != JUDGE_UP)) {
            AUTO_JSON cJSON *returned = message_new("returned");
            end_job(crew, judge, job, returned);
            continue;
        }
        bool fits = room > 0 && (!job->alone || room == judge->report.slots);
        if (job->unsent && fits && !find_started(judge, (double)job->id)) {
            process_send(&judge->process, job->unsent);
            cJSON_Delete(TAKE(job->unsent));
            job->heard_ms = clock_monotonic_ms();
        }
        room = job->unsent || job->alone ? 0 : room - 1;
        alone |= job->alone;
    }
    bool paused = judge->report.state == JUDGE_UP && (alone || judge->deadline_ms != INT64_MAX);
    crew->changed |= paused != judge->report.paused;
    judge->report.paused = paused;
}

static void turn_judge(struct crew *crew, struct crew_judge *judge, short events)
{
    struct error trouble = {0};
    if (judge->report.state != JUDGE_DOWN && !hear_worker(crew, judge, events, &trouble)) {
        go_down(crew, judge, &trouble);
    }
    if (clock_monotonic_ms() >= judge->deadline_ms && judge->report.state == JUDGE_DOWN) {
        judge->report.restarts += judge->has_failed;
        start_worker(crew, judge);
    } else if (clock_monotonic_ms() >= judge->deadline_ms && judge->report.state == JUDGE_UP) {
        judge->deadline_ms = INT64_MAX;
    }
    start_jobs(crew, judge);
}

size_t crew_watch(const struct crew *crew, struct pollfd *watched)
{
    for (size_t i = 0; i < crew->count; i++) {
        watched[i] = process_watch(&crew->judges[i].process);
    }
    return crew->count;
}

bool crew_turn(struct crew *crew, const struct pollfd *watched, struct error *err)
{
    crew->stirred = false;
    for (size_t i = 0, count = crew->count; i < count; i++) {
        turn_judge(crew, &crew->judges[i], watched[i].revents);
    }
    bool hopeless = crew->count && !crew->was_ready;
    for (size_t i = 0; i < crew->count; i++) {
        hopeless &= crew->judges[i].has_failed;
    }
    return !hopeless ||
           error_set(err, ERROR_SYSTEM, "cannot start a judge: %s", crew->judges[0].report.message);
}

int64_t crew_deadline_ms(const struct crew *crew)
{
    int64_t soonest_ms = crew->stirred ? 0 : INT64_MAX;
    for (const struct crew_judge *judge = crew->judges; judge < crew->judges + crew->count;
         judge++) {
        int64_t patience_ms = patience_ends_ms(crew, judge);
        soonest_ms = MIN(soonest_ms, MIN(judge->deadline_ms, patience_ms));
    }
    return soonest_ms;
}

void crew_give(struct crew *crew, size_t judge, cJSON *message, bool alone, void *owner)
{
    struct crew_job *job = memory_new(1, sizeof *job);
    *job = (struct crew_job){
        .owner = owner, .id = json_integer(message, "id"), .unsent = message, .alone = alone};
    TAILQ_INSERT_TAIL(&crew->judges[judge].jobs, job, neighbours);
    crew->judges[judge].job_count++;
    crew->stirred = true;
}

static void cancel_job(struct crew_judge *judge, struct crew_job *job)
{
    if (!job->unsent && !job->cancelled) {
        AUTO_JSON cJSON *cancel = message_new("cancel");
        json_add_integer(cancel, "id", job->id);
        process_send(&judge->process, cancel);
    }
    job->cancelled = true;
}

static void cancel_owned(struct crew *crew, const void *owner, bool abandon)
{
    for (struct crew_judge *judge = crew->judges; judge < crew->judges + crew->count; judge++) {
        for (struct crew_job *job = TAILQ_FIRST(&judge->jobs); job;
             job = TAILQ_NEXT(job, neighbours)) {
            if (job->owner == owner) {
                cancel_job(judge, job);
                job->owner = abandon ? NULL : job->owner;
                crew->stirred = true;
            }
        }
    }
}

void crew_cancel(struct crew *crew, const void *owner)
{
    cancel_owned(crew, owner, false);
}

void crew_abandon(struct crew *crew, const void *owner)
{
    cancel_owned(crew, owner, true);
}

void crew_stop(struct crew *crew)
{
    for (struct crew_judge *judge = crew->judges; judge < crew->judges + crew->count; judge++) {
        for (struct crew_job *job = TAILQ_FIRST(&judge->jobs), *next = NULL; job; job = next) {
            next = TAILQ_NEXT(job, neighbours);
            cancel_job(judge, job);
            end_job(crew, judge, job, NULL);
        }
        process_hang_up(&judge->process);
    }
    int64_t deadline_ms = clock_monotonic_ms() + STOP_GRACE_MS;
    for (; crew->count; crew->count--) {
        process_stop(&crew->judges[crew->count - 1].process,
                     (int)(deadline_ms - clock_monotonic_ms()));
    }
}
