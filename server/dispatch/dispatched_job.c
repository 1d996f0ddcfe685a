#include "server/dispatch/dispatched_job.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "db/fair_share.h"
#include "protocol/message.h"
#include "server/dispatch/hosts.h"
#include "server/dispatch/recording.h"

#define OUTPUT_KEPT_BYTES MIB
#define DECLINED_MS 2000

struct dispatched_job *dispatched_job_new(const struct lease *lease, struct job job,
                                          int64_t (*now_ms)(void))
{
    struct dispatched_job *dispatched = memory_new(1, sizeof *dispatched);
    *dispatched = (struct dispatched_job){.lease = *lease,
                                          .job = job,
                                          .state = DISPATCHED_ENDED,
                                          .now_ms = now_ms,
                                          .output.limit_bytes = OUTPUT_KEPT_BYTES};
    return dispatched;
}

void dispatched_job_free(struct dispatched_job *dispatched)
{
    job_free(&dispatched->job);
    if (dispatched->result) {
        result_free(dispatched->result);
    }
    free(dispatched->result);
    free(dispatched->ticket);
    free(dispatched->fault);
    buffer_free(&dispatched->output);
    free(dispatched);
}

static int64_t used_ms(const struct dispatched_job *dispatched)
{
    int64_t held_ms = dispatched->judge ? dispatched->now_ms() - dispatched->held_since_ms : 0;
    return dispatched->used_ms + MAX(held_ms, 0);
}

int64_t dispatched_job_owed_ms(const struct dispatched_job *dispatched)
{
    if (!dispatched->lease.charged) {
        return 0;
    }
    int64_t whole_ms = used_ms(dispatched);
    if (dispatched->result) {
        // While it waited for its turn on the device, the time was another job's.
        const struct result_stages *stages = dispatched->result->stages_ms;
        whole_ms = MAX(whole_ms - (stages ? MAX(stages->wait, 0) : 0), FAIR_SHARE_JOB_MS);
    }
    return whole_ms - dispatched->charged_ms;
}

static void enter(struct dispatched_job *dispatched, enum dispatched_job_state state)
{
    dispatched->used_ms = used_ms(dispatched);
    if (dispatched->model) {
        TAKE(dispatched->model)->offered--;
    }
    if (dispatched->judge) {
        TAKE(dispatched->judge)->held--;
    }
    dispatched->state = state;
    dispatched->deadline_ms = INT64_MAX;
}

void dispatched_job_offer(struct dispatched_job *dispatched, struct model *model)
{
    enter(dispatched, DISPATCHED_OFFERED);
    dispatched->model = model;
    model->offered++;
    dispatched->offers++;
    dispatched->live = (struct live){0};
    buffer_free(&dispatched->output);
}

void dispatched_job_hold(struct dispatched_job *dispatched, struct registered_judge *judge)
{
    enter(dispatched, DISPATCHED_HELD);
    dispatched->judge = judge;
    dispatched->held_since_ms = dispatched->now_ms();
    judge->held++;
}

// Takes the result's members.
static void end(struct dispatched_job *dispatched, struct result result)
{
    enter(dispatched, DISPATCHED_ENDED);
    *ENSURE(dispatched->result) = result;
}

struct result result_of_cancelling(void)
{
    return (struct result){.verdict = VERDICT_CANCELLED,
                           .message = string_copy("Cancelled before it was judged.")};
}

void dispatched_job_return(struct dispatched_job *dispatched)
{
    if (dispatched->cancelled) {
        end(dispatched, result_of_cancelling());
    } else {
        enter(dispatched, DISPATCHED_ENDED);
    }
}

// A judge's own words may hold its host's paths, or name a private problem.
static struct result result_of_fault(struct result *judged)
{
    return (struct result){
        .verdict = VERDICT_JUDGE_ERROR,
        .message = string_copy("The judge failed, through no fault of your code. This does not "
                               "count against you: please submit again."),
        .backend = TAKE(judged->backend),
        .device = TAKE(judged->device),
        .toolchain = TAKE(judged->toolchain),
        .problem = TAKE(judged->problem),
        .problem_version = TAKE(judged->problem_version)};
}

// `judged` is the judge's result, or an empty one.
static bool survive(struct dispatched_job *dispatched, bool blamed, const char *reason,
                    struct result *judged)
{
    log_warning("submission %" PRId64 ", attempt %" PRId64 " on %s: %s",
                dispatched->lease.submission_id, dispatched->lease.attempt, dispatched->judge->name,
                reason);
    dispatched->lease.faults += blamed;
    if (dispatched->cancelled) {
        dispatched_job_return(dispatched);
    } else if (dispatched->lease.faults > JOB_MAX_RETRIES) {
        dispatched->fault = string_format("%s: %s", dispatched->judge->name, reason);
        end(dispatched, result_of_fault(judged));
    }
    return dispatched->state != DISPATCHED_ENDED;
}

bool dispatched_job_survive_loss(struct dispatched_job *dispatched, bool blamed, const char *reason)
{
    dispatched->lease.alone = true;
    return survive(dispatched, blamed, reason, &(struct result){0});
}

static void hear_result(struct dispatched_job *dispatched, const cJSON *message)
{
    AUTO_RESULT struct result result = {0};
    struct error err = {0};
    bool survives = false;
    if (!result_from_json(json_member(message, "result"), &result, &err) ||
        !result_admit(&result, &dispatched->job, &err)) {
        error_format_prefix(&err, "its result was refused");
        survives = survive(dispatched, true, err.message, &(struct result){0});
    } else if (result.verdict == VERDICT_JUDGE_ERROR) {
        bool excused = result.host_busy && dispatched->lease.attempt <= JOB_BUSY_ATTEMPTS;
        survives = survive(dispatched, !excused, result.message ?: "", &result);
    } else {
        const struct host *host = dispatched->judge->host;
        snprintf(dispatched->judged_on, sizeof dispatched->judged_on, "%s",
                 host ? host->address : "");
        dispatched->judge->finished++;
        dispatched->lease.cost_model = dispatched->judge->report.cost_model;
        end(dispatched, result);
        result = (struct result){0};
    }
    if (survives) {
        dispatched_job_return(dispatched);
    }
}

static void hear_lost(struct dispatched_job *dispatched, const cJSON *message)
{
    if (dispatched_job_survive_loss(dispatched, json_bool_or(message, "blamed", false),
                                    json_string_or(message, "message", "its worker was lost"))) {
        dispatched_job_return(dispatched);
    }
}

static void hear_declined(struct dispatched_job *dispatched, const cJSON *message)
{
    log_warning("%s declined submission %" PRId64 ": %s", dispatched->judge->name,
                dispatched->lease.submission_id, json_string_or(message, "message", ""));
    enter(dispatched, DISPATCHED_DECLINED);
    dispatched->deadline_ms = clock_monotonic_ms() + DECLINED_MS;
}

static void hear_returned(struct dispatched_job *dispatched, const cJSON *message)
{
    (void)message;
    dispatched_job_return(dispatched);
}

static void hear_output(struct dispatched_job *dispatched, const cJSON *message)
{
    buffer_puts(&dispatched->output, json_string_or(message, "text", ""));
}

static int64_t count_in(const cJSON *message, const char *key)
{
    double count = json_number_or(message, key, 0);
    return count > 0 && count < INT32_MAX ? (int64_t)count : 0;
}

static void hear_progress(struct dispatched_job *dispatched, const cJSON *message)
{
    dispatched->live =
        (struct live){.done = count_in(message, "done"), .total = count_in(message, "total")};
    snprintf(dispatched->live.stage, sizeof dispatched->live.stage, "%s",
             json_string_or(message, "stage", ""));
}

void dispatched_job_hear(struct dispatched_job *dispatched, const cJSON *message)
{
    static const struct {
        const char *type;
        void (*hear)(struct dispatched_job *dispatched, const cJSON *message);
    } types[] = {{"progress", hear_progress}, {"output", hear_output},
                 {"result", hear_result},     {"lost", hear_lost},
                 {"declined", hear_declined}, {"returned", hear_returned}};
    BUG_UNLESS(dispatched->state == DISPATCHED_HELD);
    for (size_t i = 0; i < ARRAY_COUNT(types); i++) {
        if (message_is(message, types[i].type)) {
            types[i].hear(dispatched, message);
        }
    }
}
