#include "server/site/proctor.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "catalogue/starter.h"
#include "db/audit.h"
#include "db/candidates.h"
#include "db/starters.h"

// After a crash, a candidate may be credited this much more than the outage.
#define SAVE_EVERY_MS 5000
#define STEP_NS 8000000

// Candidates who began before starters were stored had the empty solve. It is written in before a
// change to the problem's wording can alter it.
static bool write_in_starters(struct site *site, struct error *err)
{
    AUTO_JSON cJSON *unwritten = cJSON_CreateObject();
    bool ok = starters_list_unwritten(site->db, unwritten, err);
    const cJSON *slugs = json_member(unwritten, "problems");
    const cJSON *slug = NULL;
    cJSON_ArrayForEach (slug, slugs) {
        const struct problem *problem = catalogue_find(&site->catalogue, slug->valuestring);
        AUTO_FREE char *source = problem ? starter_empty(problem) : NULL;
        ok = ok && (!source || starters_write_in(site->db, problem->slug, source, err));
    }
    return ok;
}

bool proctor_start(struct site *site, struct error *err)
{
    return write_in_starters(site, err) &&
           sittings_get_accounted(site->db, &site->proctor.accounted_ms, err);
}

static bool keep_time(struct site *site, int64_t now_ms, struct error *err)
{
    struct proctor *proctor = &site->proctor;
    const char *devices = proctor->devices_up ? proctor->devices_up : "[]";
    // Time that was credited must be saved, or a crash would credit it again.
    int64_t changes = db_change_count(site->db);
    bool save = now_ms - proctor->saved_ms >= SAVE_EVERY_MS || strcmp(devices, "[]") == 0;
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(site->db, &txn, err) ||
        !sittings_credit(site->db, proctor->accounted_ms, now_ms, devices, err)) {
        return false;
    }
    save |= changes != db_change_count(site->db);
    if ((save && !sittings_set_accounted(site->db, now_ms, err)) || !txn_commit(&txn, err)) {
        return false;
    }
    proctor->saved_ms = save ? now_ms : proctor->saved_ms;
    proctor->accounted_ms = now_ms;
    free(proctor->devices_up);
    proctor->devices_up = string_copy(site->dispatch.devices_up);
    return true;
}

// A whole screen may run out at once. Whenever a sitting is ended, its drafts bear the time that
// was its last.
static bool end_overdue(struct site *site, int64_t now_ms, struct error *err)
{
    int64_t deadline_ns = clock_monotonic_ns() + STEP_NS;
    AUTO_ROLLBACK struct txn txn = {0};
    struct sitting sitting;
    site->proctor.is_behind = false;
    if (!txn_begin(site->db, &txn, err)) {
        return false;
    }
    do {
        if (!sitting_find_overdue(site->db, now_ms, &sitting, err) ||
            (sitting.id && !sitting_finish(site->db, &sitting, now_ms, err))) {
            return false;
        }
        if (sitting.id) {
            writer_wake(&site->writer);
        }
    } while (sitting.id && clock_monotonic_ns() < deadline_ns);
    if (!txn_commit(&txn, err)) {
        return false;
    }
    site->proctor.is_behind = sitting.id != 0;
    return true;
}

// One a turn, so that a whole screen's retention ending holds nobody up.
static bool erase_stale(struct site *site, int64_t now_ms, struct error *err)
{
    if (now_ms < site->proctor.next_sweep_ms) {
        return true;
    }
    struct sitting sitting;
    if (!sitting_find_stale(site->db, now_ms, &sitting, err)) {
        return false;
    }
    if (!sitting.id) {
        site->proctor.next_sweep_ms = now_ms + MINUTE_MS;
        return true;
    }
    struct audit_entry entry = {
        sitting.event_id, now_ms, "the site", "erased a candidate after retention", "", NULL};
    bool erased = candidate_erase(site->db, &sitting, err);
    dispatch_forget_user(&site->dispatch, sitting.user_id);
    return erased && audit_record(site->db, &entry, err);
}

void proctor_turn(struct site *site, int64_t now_ms)
{
    struct proctor *proctor = &site->proctor;
    bool same_state =
        proctor->devices_up && strcmp(proctor->devices_up, site->dispatch.devices_up) == 0;
    if (same_state && now_ms >= proctor->turned_ms &&
        now_ms - proctor->turned_ms < PROCTOR_TURN_MS) {
        return;
    }
    proctor->turned_ms = now_ms;
    struct error err = {0};
    if (!keep_time(site, now_ms, &err) || !end_overdue(site, now_ms, &err) ||
        !erase_stale(site, now_ms, &err)) {
        log_error("cannot keep the screens' clocks: %s", err.message);
    }
}

void proctor_catch_up(struct site *site)
{
    struct error err = {0};
    if (site->proctor.is_behind && !end_overdue(site, site->proctor.accounted_ms, &err)) {
        log_error("cannot end the sittings that have run out: %s", err.message);
    }
}

int64_t proctor_deadline_ms(const struct site *site)
{
    return site->proctor.is_behind ? 0 : clock_monotonic_ms() + PROCTOR_TURN_MS;
}
