#include "server/dispatch/advance.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/text.h"
#include "catalogue/package.h"
#include "db/audit.h"
#include "db/fair_share.h"
#include "db/revisions.h"
#include "server/dispatch/placing.h"
#include "server/dispatch/recording.h"
#include "server/dispatch/remote.h"

// These bound how long one turn keeps the server from its sockets: it spends this time on the
// jobs that are out, and as long again on taking jobs.
#define STEP_LIMIT_MS 10
#define TAKEN_MAX 256

// What the transaction has written, which takes effect here once it is committed.
struct advance {
    int64_t now_ms;
    struct entry {
        int64_t charge_ms;
        bool recorded;
    } *entries; // one for each job
    struct {
        struct dispatched_job *dispatched;
        struct opening opening;
    } departures[TAKEN_MAX];
    size_t departure_count;
    bool cut_short;
};

static void advance_free(struct advance *advance)
{
    for (; advance->departure_count; advance->departure_count--) {
        dispatched_job_free(advance->departures[advance->departure_count - 1].dispatched);
    }
    free(advance->entries);
}

bool advance_cancel_waiting(struct dispatch *dispatch, int64_t id, struct error *err)
{
    AUTO_RESULT struct result result = result_of_cancelling();
    if (!result_record(dispatch->db, &(struct lease){.submission_id = id}, &result,
                       dispatch->setup.settings->now_ms(), err)) {
        return err->kind == ERROR_CONFLICT;
    }
    dispatch->verdicts[VERDICT_CANCELLED]++;
    dispatch_queue_changed(dispatch);
    return true;
}

static bool record_fault(struct db *db, const struct dispatched_job *dispatched, int64_t now_ms,
                         struct error *err)
{
    AUTO_FREE char *path =
        string_format("/api/v1/submissions/%" PRId64, dispatched->lease.submission_id);
    struct audit_entry entry = {0,    now_ms,           "the site", "could not judge a submission",
                                path, dispatched->fault};
    return audit_record(db, &entry, err);
}

// An entry whose event has gone on to another version meanwhile waits to be judged under that.
static bool drop_outdated_result(struct db *db, struct dispatched_job *dispatched,
                                 struct error *err)
{
    bool outdated = false;
    if (dispatched->result && dispatched->lease.for_event && !dispatched->cancelled &&
        !entry_is_outdated(db, dispatched->lease.submission_id, &dispatched->job, &outdated, err)) {
        return false;
    }
    if (outdated) {
        result_free(dispatched->result);
        free(TAKE(dispatched->result));
    }
    return true;
}

static bool record_ending(struct db *db, struct dispatched_job *dispatched, int64_t now_ms,
                          struct error *err)
{
    if (!drop_outdated_result(db, dispatched, err)) {
        return false;
    }
    bool recorded = dispatched->result
                        ? result_record(db, &dispatched->lease, dispatched->result, now_ms, err)
                        : queue_put_back(db, &dispatched->lease, err);
    if (!recorded) {
        // A conflict means that it has been deleted.
        return err->kind == ERROR_CONFLICT;
    }
    return !dispatched->fault || record_fault(db, dispatched, now_ms, err);
}

// A job that still runs is charged too, whenever its time has doubled: otherwise its author would
// get each slot that comes free until the first of their slow jobs ends.
static bool record_jobs(struct dispatch *dispatch, struct advance *advance, struct error *err)
{
    int64_t deadline_ms = INT64_MAX;
    for (size_t i = 0; i < dispatch->job_count; i++) {
        struct dispatched_job *dispatched = dispatch->jobs[i];
        bool ended = dispatched->state == DISPATCHED_ENDED;
        int64_t owed_ms = dispatched_job_owed_ms(dispatched);
        if (!ended && owed_ms < MAX(FAIR_SHARE_JOB_MS, dispatched->charged_ms)) {
            continue;
        }
        if (clock_monotonic_ms() >= deadline_ms) {
            advance->cut_short = true;
            break;
        }
        deadline_ms = MIN(deadline_ms, clock_monotonic_ms() + STEP_LIMIT_MS);
        advance->entries[i] = (struct entry){owed_ms, ended};
        if ((ended && !record_ending(dispatch->db, dispatched, advance->now_ms, err)) ||
            (dispatched->lease.charged &&
             !fair_share_charge(dispatch->db, dispatched->lease.user_id, owed_ms, advance->now_ms,
                                err))) {
            return false;
        }
    }
    return true;
}

static size_t count_site_jobs(const struct dispatch *dispatch)
{
    size_t count = 0;
    for (size_t i = 0; i < dispatch->job_count; i++) {
        const struct dispatched_job *dispatched = dispatch->jobs[i];
        count += !dispatched->lease.user_id &&
                 (dispatched->state == DISPATCHED_HELD || dispatched->state == DISPATCHED_OFFERED);
    }
    return count;
}

static bool take_jobs(struct dispatch *dispatch, struct advance *advance, struct error *err)
{
    struct placing placing;
    placing_begin(&placing, &dispatch->registry);
    size_t site_jobs = count_site_jobs(dispatch);
    int64_t deadline_ms = clock_monotonic_ms() + STEP_LIMIT_MS;
    do {
        AUTO_JSON cJSON *pins = cJSON_CreateArray();
        struct queue_room room;
        struct lease lease = {0};
        AUTO_JOB struct job job = {0};
        bool has_room = placing_room(&placing, pins, &room);
        // One for each judge, or they would fill the slots that the next person needs.
        room.only_people = site_jobs >= dispatch->registry.count;
        room.now_ms = advance->now_ms;
        if (has_room && !queue_take(dispatch->db, room, &lease, &job, err)) {
            return false;
        }
        if (!lease.submission_id) {
            return true;
        }
        if (!revision_choose_for_job(dispatch->db, lease.submission_id, &job, err)) {
            return false;
        }
        site_jobs += !lease.user_id;
        uint32_t source_hash = text_hash(job.source);
        advance->departures[advance->departure_count].dispatched =
            dispatched_job_new(&lease, job, dispatch->setup.settings->now_ms);
        job = (struct job){0};
        advance->departures[advance->departure_count++].opening =
            *placing_choose(&placing, &lease, source_hash);
    } while (advance->departure_count < TAKEN_MAX && clock_monotonic_ms() < deadline_ms);
    advance->cut_short = true;
    return true;
}

static void report_verdict(struct dispatch *dispatch, const struct dispatched_job *dispatched)
{
    int64_t waited_ms = dispatch->setup.settings->now_ms() - dispatched->lease.created_ms;
    AUTO_JSON cJSON *fields = cJSON_CreateObject();
    json_add_integer(fields, "submission", dispatched->lease.submission_id);
    json_add_text(fields, "kind", job_kind_names[dispatched->job.kind]);
    json_add_text(fields, "problem", dispatched->job.problem_slug ?: "");
    json_add_text(fields, "verdict", verdict_name(dispatched->result->verdict));
    json_add_text(fields, "device", dispatched->result->device ?: "");
    json_add_integer(fields, "ms", waited_ms);
    log_write("info", fields, "judged");
    // Anybody may be able to read these counts, and could follow a frozen contest by them. User 0
    // is the site itself.
    if (!dispatched->lease.for_event && dispatched->lease.user_id) {
        dispatch->verdicts[dispatched->result->verdict]++;
        histogram_add(&dispatch->waits, (double)waited_ms / 1000);
    }
}

// Returns how many have ended, and their ids in `ids`.
static size_t settle_jobs(struct dispatch *dispatch, const struct entry *entries, int64_t *ids)
{
    size_t ended = 0;
    for (size_t i = 0; i < dispatch->job_count; i++) {
        struct dispatched_job *dispatched = dispatch->jobs[i];
        dispatched->charged_ms += entries[i].charge_ms;
        if (!entries[i].recorded) {
            dispatch->jobs[i - ended] = dispatched;
            continue;
        }
        if (dispatched->result) {
            report_verdict(dispatch, dispatched);
            examinations_add(dispatch, dispatched);
        } else {
            dispatch->retries++;
        }
        ids[ended++] = dispatched->lease.submission_id;
        dispatched_job_free(dispatched);
    }
    dispatch->job_count -= ended;
    return ended;
}

static void depart(struct dispatch *dispatch, struct dispatched_job *dispatched,
                   const struct opening *opening)
{
    dispatch->jobs =
        memory_resize(dispatch->jobs, dispatch->job_count + 1, sizeof(struct dispatched_job *));
    dispatch->jobs[dispatch->job_count++] = dispatched;
    if (opening->judge) {
        struct job *job = &dispatched->job;
        if (job->problem_package) {
            job->problem_folder = package_path(dispatch->setup.packages_folder,
                                               job->problem_package, job->problem_slug);
        }
        dispatched_job_hold(dispatched, opening->judge);
        supervisor_give(&dispatch->supervisor, opening->judge->index,
                        job_message(&dispatched->job, dispatched->lease.submission_id),
                        dispatched->lease.alone, dispatched);
    } else {
        remote_offer(dispatch->remote, dispatched, opening->model);
    }
}

bool advance_queue(struct dispatch *dispatch, struct error *err)
{
    CLEANUP(advance_free)
    struct advance advance = {.now_ms = dispatch->setup.settings->now_ms(),
                              .entries = memory_new(dispatch->job_count + 1, sizeof(struct entry))};
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(dispatch->db, &txn, err) || !record_jobs(dispatch, &advance, err) ||
        !take_jobs(dispatch, &advance, err) || !txn_commit(&txn, err)) {
        return false;
    }
    AUTO_FREE int64_t *changed = memory_new(dispatch->job_count + TAKEN_MAX, sizeof *changed);
    size_t count = settle_jobs(dispatch, advance.entries, changed);
    for (size_t i = 0; i < advance.departure_count; i++) {
        depart(dispatch, advance.departures[i].dispatched, &advance.departures[i].opening);
        changed[count++] = advance.departures[i].dispatched->lease.submission_id;
    }
    if (count) {
        dispatch_queue_changed(dispatch);
    }
    dispatch->stirred = advance.cut_short;
    advance.departure_count = 0;
    for (size_t i = 0; i < count; i++) {
        dispatch->setup.on_change(dispatch->setup.context, changed[i]);
    }
    return true;
}
