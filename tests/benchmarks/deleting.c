// The benchmark `deleting`: bench_deleting DATA large|small|screen steps|whole
//
// Fills a database, and deletes an account or a screen from it, in the server's steps or in one
// statement. Prints the longest step's milliseconds on the clock and on the processor, all steps'
// on the clock, and the file's MiB before and after.
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "base/memory.h"
#include "db/erasure.h"
#include "db/open.h"
#include "db/query.h"
#include "db/reserve.h"
#include "db/wal.h"

#define NUMBERS "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) "

struct times {
    double longest_ms;
    double longest_cpu_ms;
    double total_ms;
};

static double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

// Two accounts fill their quotas by turns, so that the one which stays has pages to be moved.
static char *accounts_script(int source_bytes)
{
    return string_format(
        "INSERT INTO users (name, password_hash, role, created_ms)"
        " VALUES ('ada', '', 'member', 0), ('bob', '', 'member', 0);" NUMBERS
        "INSERT INTO submissions (user_id, kind, problem, created_ms, finished_ms, verdict,"
        " idempotency_key) SELECT 1 + i %% 2, 'run', 'sum', i, i, 'cancelled', hex(randomblob(16))"
        " FROM n; INSERT INTO submission_texts"
        " SELECT id, '{}', '{}', printf('%%.*c', %d, 'x') FROM submissions",
        (int)(2 * 128 * MIB / (source_bytes + KIB)), source_bytes);
}

static char *screen_script(void)
{
    return string_format(
        "INSERT INTO events (kind, created_ms) VALUES ('screen', 0);" NUMBERS
        "INSERT INTO users SELECT i, 'Candidate ' || i, '', 'candidate', 0, 0 FROM n;"
        "INSERT INTO entrants (event_id, name) SELECT 1, name FROM users WHERE id > 0 ORDER BY id;"
        "INSERT INTO members SELECT id, 1, id FROM entrants;"
        "INSERT INTO candidates (entrant_id, user_id, preview, created_ms, expires_ms)"
        " SELECT id, id, 0, 0, 0 FROM entrants;"
        "INSERT INTO tokens (user_id, hash, kind, label, created_ms)"
        " SELECT id, hex(randomblob(32)), 'api', '', 0 FROM entrants;" NUMBERS
        "INSERT INTO submissions (user_id, entrant_id, kind, purpose, problem, created_ms)"
        " SELECT id, id, 'submit', 'entry', 'sum', i FROM n CROSS JOIN entrants;"
        "INSERT INTO submission_texts"
        " SELECT id, '{}', '{}', printf('%%.*c', 4000, 'x') FROM submissions;" NUMBERS
        "INSERT INTO edit_batches SELECT id, 'sum', 'cuda', i, 0, printf('%%.*c', 200, 'x'), NULL"
        " FROM n CROSS JOIN entrants",
        2000, 10, 100);
}

static bool fill(const char *folder, const char *what, struct error *err)
{
    AUTO_FREE char *script = strcmp(what, "screen") == 0
                                 ? screen_script()
                                 : accounts_script(strcmp(what, "large") == 0 ? 256 * KIB : 100);
    AUTO_DB struct db *db = NULL;
    return db_open(folder, &db, err) &&
           (sqlite3_exec(db->connection, script, NULL, NULL, NULL) == SQLITE_OK ||
            query_failed(db, err));
}

static bool begin(struct db *db, bool screen, bool whole, struct error *err)
{
    if (whole) {
        return query_run(db, SQL("DELETE FROM users WHERE id = 1 OR role = 'candidate'"), err) &&
               query_run(db, SQL("PRAGMA wal_checkpoint(TRUNCATE)"), err);
    }
    return screen ? erase_event(db, 1, err) : erase_account(db, 1, 0, err);
}

// As server/site/housekeeping.c takes them.
static bool delete_all(struct db *db, bool screen, bool whole, struct times *times,
                       struct error *err)
{
    bool ok = true;
    for (bool first = true; ok && (first || wal_scrub_is_owed(db) || erasure_is_pending(db));
         first = false) {
        int64_t start_ns = clock_monotonic_ns();
        double start_cpu_ms = cpu_ms();
        if (first) {
            ok = begin(db, screen, whole, err);
        } else {
            ok = wal_scrub_is_owed(db) ? wal_scrub(db, err) : erasure_step(db, err);
        }
        double ms = (double)(clock_monotonic_ns() - start_ns) / 1e6;
        *times = (struct times){fmax(times->longest_ms, ms),
                                fmax(times->longest_cpu_ms, cpu_ms() - start_cpu_ms),
                                times->total_ms + ms};
    }
    return ok;
}

int main(int argc, char **argv)
{
    BUG_UNLESS(argc == 4);
    struct error err = {0};
    AUTO_DB struct db *db = NULL;
    struct times times = {0};
    struct disk_use before;
    struct disk_use after;
    if (!fill(argv[1], argv[2], &err) || !db_open(argv[1], &db, &err) ||
        !disk_use_read(db, &before, &err) ||
        !delete_all(db, strcmp(argv[2], "screen") == 0, strcmp(argv[3], "whole") == 0, &times,
                    &err) ||
        !disk_use_read(db, &after, &err)) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    printf("%g %g %g %g %g\n", times.longest_ms, times.longest_cpu_ms, times.total_ms,
           (double)before.database_bytes / MIB, (double)after.database_bytes / MIB);
    return 0;
}
