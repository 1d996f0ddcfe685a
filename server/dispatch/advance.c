#include "server/dispatch/advance.h"

#include <stdlib.h>

#include "base/log.h"
#include "base/memory.h"
#include "server/dispatch/placing.h"
#include "server/dispatch/remote.h"
#include "server/result.h"

// Bounds how long one turn keeps the server from its sockets.
#define TAKEN_MAX 256

struct departures {
    struct {
        struct flight *flight;
        struct opening opening;
    } items[TAKEN_MAX];
    size_t count;
};

static void departures_free(struct departures *departures)
{
    for (; departures->count; departures->count--) {
        flight_free(departures->items[departures->count - 1].flight);
    }
}

bool advance_cancel_waiting(struct dispatch *dispatch, int64_t id, struct error *err)
{
    AUTO_JSON cJSON *result = result_of_cancelling();
    if (!result_record(dispatch->db, &(struct lease){.submission_id = id}, result,
                       dispatch->setup.settings->now_ms(), err)) {
        return err->kind == ERROR_CONFLICT;
    }
    dispatch->verdicts[VERDICT_CANCELLED]++;
    dispatch_queue_changed(dispatch);
    return true;
}

static bool record_endings(struct dispatch *dispatch, struct error *err)
{
    struct db *db = dispatch->db;
    for (size_t i = 0; i < dispatch->flight_count; i++) {
        const struct flight *flight = dispatch->flights[i];
        if (flight->state != FLIGHT_ENDED) {
            continue;
        }
        bool recorded = flight->result ? result_record(db, &flight->lease, flight->result,
                                                       dispatch->setup.settings->now_ms(), err)
                                       : queue_put_back(db, &flight->lease, err);
        // A conflict means that its author has deleted it.
        if (!recorded && err->kind != ERROR_CONFLICT) {
            return false;
        }
    }
    return true;
}

static size_t count_site_jobs(const struct dispatch *dispatch)
{
    size_t count = 0;
    for (size_t i = 0; i < dispatch->flight_count; i++) {
        const struct flight *flight = dispatch->flights[i];
        count += !flight->lease.user_id &&
                 (flight->state == FLIGHT_HELD || flight->state == FLIGHT_OFFERED);
    }
    return count;
}

static bool take_jobs(struct dispatch *dispatch, struct departures *departures, struct error *err)
{
    struct placing placing;
    placing_begin(&placing, &dispatch->roster);
    size_t site_jobs = count_site_jobs(dispatch);
    while (departures->count < TAKEN_MAX) {
        AUTO_JSON cJSON *devices = cJSON_CreateArray();
        struct queue_room room;
        struct lease lease;
        cJSON *job = NULL;
        bool has_room = placing_room(&placing, devices, &room);
        // One for each judge, or they would fill the slots that the next person needs.
        room.only_people = site_jobs >= dispatch->roster.count;
        if (has_room && !queue_take(dispatch->db, room, &lease, &job, err)) {
            return false;
        }
        if (!job) {
            break;
        }
        site_jobs += !lease.user_id;
        departures->items[departures->count].flight = flight_new(&lease, job);
        departures->items[departures->count++].opening = *placing_choose(&placing, &lease);
    }
    return true;
}

static void report_verdict(struct dispatch *dispatch, const struct flight *flight)
{
    int64_t waited_ms = dispatch->setup.settings->now_ms() - flight->lease.created_ms;
    AUTO_JSON cJSON *fields = cJSON_CreateObject();
    json_add_integer(fields, "submission", flight->lease.submission_id);
    json_add_text(fields, "kind", json_string_or(flight->job, "kind", ""));
    json_add_text(fields, "problem", json_string_or(flight->job, "problem", ""));
    json_add_text(fields, "verdict", verdict_name(result_verdict(flight->result)));
    json_add_text(fields, "device", json_string_or(flight->result, "device", ""));
    json_add_integer(fields, "ms", waited_ms);
    log_write("info", fields, "judged");
    // Anybody may be able to read these counts, and could follow a frozen contest by them. User 0
    // is the site itself.
    if (!flight->lease.for_event && flight->lease.user_id) {
        dispatch->verdicts[result_verdict(flight->result)]++;
        histogram_add(&dispatch->waits, (double)waited_ms / 1000);
    }
}

// Returns how many there were, and their ids in `ids`.
static size_t forget_endings(struct dispatch *dispatch, int64_t *ids)
{
    size_t ended = 0;
    for (size_t i = 0; i < dispatch->flight_count; i++) {
        struct flight *flight = dispatch->flights[i];
        if (flight->state != FLIGHT_ENDED) {
            dispatch->flights[i - ended] = flight;
            continue;
        }
        if (flight->result) {
            report_verdict(dispatch, flight);
        } else {
            dispatch->retries++;
        }
        ids[ended++] = flight->lease.submission_id;
        flight_free(flight);
    }
    dispatch->flight_count -= ended;
    return ended;
}

static void depart(struct dispatch *dispatch, struct flight *flight, const struct opening *opening)
{
    dispatch->flights =
        memory_resize(dispatch->flights, dispatch->flight_count + 1, sizeof(struct flight *));
    dispatch->flights[dispatch->flight_count++] = flight;
    if (opening->seat) {
        flight_hold(flight, opening->seat);
        crew_give(&dispatch->crew, opening->seat->index, cJSON_Duplicate(flight->job, true),
                  flight->lease.alone, flight);
    } else {
        remote_offer(dispatch->remote, flight, opening->model);
    }
}

bool advance_queue(struct dispatch *dispatch, struct error *err)
{
    CLEANUP(departures_free) struct departures departures = {0};
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(dispatch->db, &txn, err) || !record_endings(dispatch, err) ||
        !take_jobs(dispatch, &departures, err) || !txn_commit(&txn, err)) {
        return false;
    }
    AUTO_FREE int64_t *changed = memory_new(dispatch->flight_count + TAKEN_MAX, sizeof *changed);
    size_t count = forget_endings(dispatch, changed);
    for (size_t i = 0; i < departures.count; i++) {
        depart(dispatch, departures.items[i].flight, &departures.items[i].opening);
        changed[count++] = departures.items[i].flight->lease.submission_id;
    }
    if (count) {
        dispatch_queue_changed(dispatch);
    }
    dispatch->stirred = departures.count == TAKEN_MAX;
    departures.count = 0;
    for (size_t i = 0; i < count; i++) {
        dispatch->setup.on_change(dispatch->setup.context, changed[i]);
    }
    return true;
}
