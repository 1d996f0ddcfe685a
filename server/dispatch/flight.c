#include "server/dispatch/flight.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "db/fair_share.h"
#include "protocol/message.h"
#include "server/result.h"

#define OUTPUT_KEPT_BYTES MIB
#define DECLINED_MS 2000

struct flight *flight_new(const struct lease *lease, cJSON *job, int64_t (*now_ms)(void))
{
    struct flight *flight = memory_new(1, sizeof *flight);
    *flight = (struct flight){.lease = *lease,
                              .job = job,
                              .state = FLIGHT_ENDED,
                              .now_ms = now_ms,
                              .output.limit_bytes = OUTPUT_KEPT_BYTES};
    return flight;
}

void flight_free(struct flight *flight)
{
    cJSON_Delete(flight->job);
    cJSON_Delete(flight->result);
    free(flight->fault);
    buffer_free(&flight->output);
    free(flight);
}

static int64_t used_ms(const struct flight *flight)
{
    int64_t held_ms = flight->seat ? flight->now_ms() - flight->held_since_ms : 0;
    return flight->used_ms + MAX(held_ms, 0);
}

int64_t flight_owed_ms(const struct flight *flight)
{
    if (!flight->lease.charged) {
        return 0;
    }
    int64_t whole_ms = used_ms(flight);
    if (flight->result) {
        // While it waited for its turn on the device, the time was another job's.
        double waited_ms = json_number_or(json_member(flight->result, "stages_ms"), "wait", 0);
        whole_ms = (int64_t)fmax((double)whole_ms - fmax(waited_ms, 0), FAIR_SHARE_JOB_MS);
    }
    return whole_ms - flight->charged_ms;
}

static void enter(struct flight *flight, enum flight_state state)
{
    flight->used_ms = used_ms(flight);
    if (flight->model) {
        TAKE(flight->model)->offered--;
    }
    if (flight->seat) {
        TAKE(flight->seat)->held--;
    }
    flight->state = state;
    flight->deadline_ms = INT64_MAX;
}

void flight_offer(struct flight *flight, struct model *model)
{
    enter(flight, FLIGHT_OFFERED);
    flight->model = model;
    model->offered++;
    flight->offers++;
    flight->live = (struct live){0};
    buffer_free(&flight->output);
}

void flight_hold(struct flight *flight, struct seat *seat)
{
    enter(flight, FLIGHT_HELD);
    flight->seat = seat;
    flight->held_since_ms = flight->now_ms();
    seat->held++;
}

static void end(struct flight *flight, cJSON *result)
{
    enter(flight, FLIGHT_ENDED);
    flight->result = result;
}

cJSON *result_of_cancelling(void)
{
    return result_new(VERDICT_CANCELLED, "Cancelled before it was judged.");
}

void flight_return(struct flight *flight)
{
    end(flight, flight->cancelled ? result_of_cancelling() : NULL);
}

// A judge's own words may hold its host's paths, or name a private problem.
static cJSON *result_of_fault(const cJSON *judged)
{
    cJSON *result = result_new(VERDICT_JUDGE_ERROR,
                               "The judge failed, through no fault of your code. This does not "
                               "count against you: please submit again.");
    const char *const kept[] = {"backend", "device", "toolchain", "problem", "problem_version"};
    for (size_t i = 0; i < ARRAY_COUNT(kept); i++) {
        cJSON_AddItemToObject(result, kept[i],
                              cJSON_Duplicate(json_member(judged, kept[i]), false));
    }
    return result;
}

// `judged` is the judge's result, or NULL.
static bool survive(struct flight *flight, bool blamed, const char *reason, const cJSON *judged)
{
    log_warning("submission %" PRId64 ", attempt %" PRId64 " on %s: %s",
                flight->lease.submission_id, flight->lease.attempt, flight->seat->name, reason);
    flight->lease.faults += blamed;
    if (flight->cancelled) {
        flight_return(flight);
    } else if (flight->lease.faults > FLIGHT_MAX_RETRIES) {
        flight->fault = string_format("%s: %s", flight->seat->name, reason);
        end(flight, result_of_fault(judged));
    }
    return flight->state != FLIGHT_ENDED;
}

bool flight_survive_loss(struct flight *flight, bool blamed, const char *reason)
{
    flight->lease.alone = true;
    return survive(flight, blamed, reason, NULL);
}

static void hear_result(struct flight *flight, const cJSON *message)
{
    AUTO_JSON cJSON *result = cJSON_Duplicate(json_member(message, "result"), true);
    struct error err = {0};
    bool survives = false;
    if (!result_admit(result, flight->job, &err)) {
        error_format_prefix(&err, "its result was refused");
        survives = survive(flight, true, err.message, NULL);
    } else if (result_verdict(result) == VERDICT_JUDGE_ERROR) {
        bool excused = json_bool_or(result, "host_busy", false) &&
                       flight->lease.attempt <= FLIGHT_BUSY_ATTEMPTS;
        survives = survive(flight, !excused, json_string_or(result, "message", ""), result);
    } else {
        flight->seat->finished++;
        end(flight, TAKE(result));
    }
    if (survives) {
        flight_return(flight);
    }
}

static void hear_lost(struct flight *flight, const cJSON *message)
{
    if (flight_survive_loss(flight, json_bool_or(message, "blamed", false),
                            json_string_or(message, "message", "its worker was lost"))) {
        flight_return(flight);
    }
}

static void hear_declined(struct flight *flight, const cJSON *message)
{
    log_warning("%s declined submission %" PRId64 ": %s", flight->seat->name,
                flight->lease.submission_id, json_string_or(message, "message", ""));
    enter(flight, FLIGHT_DECLINED);
    flight->deadline_ms = clock_monotonic_ms() + DECLINED_MS;
}

static void hear_returned(struct flight *flight, const cJSON *message)
{
    (void)message;
    flight_return(flight);
}

static void hear_output(struct flight *flight, const cJSON *message)
{
    buffer_puts(&flight->output, json_string_or(message, "text", ""));
}

static int64_t count_in(const cJSON *message, const char *key)
{
    double count = json_number_or(message, key, 0);
    return count > 0 && count < INT32_MAX ? (int64_t)count : 0;
}

static void hear_progress(struct flight *flight, const cJSON *message)
{
    flight->live =
        (struct live){.done = count_in(message, "done"), .total = count_in(message, "total")};
    snprintf(flight->live.stage, sizeof flight->live.stage, "%s",
             json_string_or(message, "stage", ""));
}

void flight_hear(struct flight *flight, const cJSON *message)
{
    static const struct {
        const char *type;
        void (*hear)(struct flight *flight, const cJSON *message);
    } types[] = {{"progress", hear_progress}, {"output", hear_output},
                 {"result", hear_result},     {"lost", hear_lost},
                 {"declined", hear_declined}, {"returned", hear_returned}};
    BUG_UNLESS(flight->state == FLIGHT_HELD);
    for (size_t i = 0; i < ARRAY_COUNT(types); i++) {
        if (message_is(message, types[i].type)) {
            types[i].hear(flight, message);
        }
    }
}
