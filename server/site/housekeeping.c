#include "server/site/housekeeping.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/log.h"
#include "db/backup.h"
#include "db/erasure.h"
#include "db/quotas.h"
#include "db/reserve.h"
#include "db/wal.h"
#include "server/site/site.h"

#define BLOCKED_RETRY_MS 100
#define FAILED_RETRY_MS 5000
#define DISK_CHECK_MS 1000

static void scrub(struct housekeeping *state, struct db *db)
{
    struct error err = {0};
    if (!wal_scrub(db, &err)) {
        log_error("cannot empty the database's log: %s", err.message);
        state->next_scrub_ms = clock_monotonic_ms() + FAILED_RETRY_MS;
    } else if (wal_scrub_is_owed(db)) {
        state->next_scrub_ms = clock_monotonic_ms() + BLOCKED_RETRY_MS;
    }
}

static bool prune(struct housekeeping *state, struct db *db, struct error *err)
{
    struct storage_settings settings;
    bool finished = true;
    bool ok = storage_settings_read(db, &settings, err) &&
              (!settings.keep_runs_days || state->round_ms < settings.prune_from_ms ||
               prune_step(db, state->round_ms - settings.keep_runs_days * DAY_MS, &finished, err));
    state->pruning = !finished;
    return ok;
}

static void delete_some(struct housekeeping *state, struct site *site)
{
    struct error err = {0};
    bool erasing = erasure_is_pending(site->db);
    if (!(erasing ? erasure_step(site->db, &err) : prune(state, site->db, &err))) {
        log_error("cannot go on deleting: %s", err.message);
        state->next_step_ms = clock_monotonic_ms() + FAILED_RETRY_MS;
    }
    // An event's jobs leave the queue with its entries.
    if (erasing) {
        dispatch_queue_changed(&site->dispatch);
    }
}

static void check_disk(struct housekeeping *state, struct db *db)
{
    if (!wal_is_being_copied(db)) {
        reserve_refill(db);
    }
    struct disk_use disk;
    if (disk_use_read(db, &disk, &(struct error){0}) && disk.full != state->disk_full) {
        state->disk_full = disk.full;
        log_write(disk.full ? "error" : "info", NULL, "%s",
                  disk.full ? "the disk is full, and submissions are refused: make room on it, or "
                              "delete accounts on the admin page"
                            : "the disk has room again");
    }
}

static int64_t scrub_due_ms(const struct site *site)
{
    return wal_scrub_is_owed(site->db) ? site->scheduler.housekeeping.next_scrub_ms : INT64_MAX;
}

static int64_t step_due_ms(const struct site *site)
{
    const struct housekeeping *state = &site->scheduler.housekeeping;
    return state->pruning || erasure_is_pending(site->db) ? state->next_step_ms : INT64_MAX;
}

void housekeeping_turn(struct site *site)
{
    struct housekeeping *state = &site->scheduler.housekeeping;
    int64_t now_ms = clock_monotonic_ms();
    if (now_ms >= scrub_due_ms(site)) {
        scrub(state, site->db);
    } else if (now_ms >= step_due_ms(site)) {
        delete_some(state, site);
    }
    // The reserve is taken back at once, before whatever filled the disk takes that too.
    if (reserve_is_released(site->db) || now_ms >= state->next_disk_check_ms) {
        state->next_disk_check_ms = now_ms + DISK_CHECK_MS;
        check_disk(state, site->db);
        int64_t date_ms = site->settings->now_ms();
        if (imaxabs(date_ms - state->round_ms) >= MINUTE_MS) {
            state->round_ms = date_ms;
            state->pruning = true;
            backup_expire(site->settings->data_folder, clock_unix_ms());
        }
    }
}

int64_t housekeeping_deadline_ms(const struct site *site)
{
    int64_t deadlines_ms[] = {scrub_due_ms(site), step_due_ms(site),
                              site->scheduler.housekeeping.next_disk_check_ms};
    return clock_soonest_ms(deadlines_ms, ARRAY_COUNT(deadlines_ms));
}
