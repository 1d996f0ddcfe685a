// bench_limits FOLDER SUBMITS makes a site at the limits of docs/reference/limits.md, for
// bench_site to serve. Its people are the admin root and p1 to p2000, whose tokens are their names.
//
// Contest 1 has ended, with 26 problems and 2,000 entrants. Each has made SUBMITS entries, at least
// 12, and asked 50 questions. It has finished finals and a finished rejudge, of 20,000 jobs each.
// Screen 2 has 1,500 candidates at work, of whom c1 has the most drafts and recorded editing.
// Contest 3 waits for a roster of teams. The usual quota is full for p1, with the largest sources,
// and for p3, with 32,000 ranked submissions on one board, whose ids start at 9,000,000.
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "catalogue/catalogue.h"
#include "db/candidates.h"
#include "db/open.h"
#include "db/query.h"
#include "db/tokens.h"
#include "server/accounts/secret.h"
#include "server/events/similarity.h"
#include "server/http/limiter.h"

#define CANDIDATES 1500
#define LONG_SOURCES 500
// The numbers i from 0 to one less than the count.
#define UP_TO(count)                                                                               \
    "WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT " #count ") "
#define LARGEST_SOURCE "hex(randomblob(131072))"

// Each may use the date as ?1, and SUBMITS as ?2. The entrants of contest 1 have their people's
// ids.
static const char *const before_candidates[] = {
    "INSERT INTO events (kind, created_ms, title, description, device, starts_ms, ends_ms, scoring,"
    " access, team_size, penalty_minutes, revealed) VALUES ('contest', ?1, 'Ended', '',"
    " 'Benchmark GPU', ?1 - 7200000, ?1 - 1000, 'speed', 'public', 1, 20, 0)",
    "INSERT INTO events (kind, created_ms, title, description, device, duration_ms, speed_percent,"
    " link_days, retention_days, blind) VALUES ('screen', ?1, 'Running', '', 'Benchmark GPU',"
    " 14400000, 30, 7, 90, 0)",
    "INSERT INTO events (kind, created_ms, title, description, device, starts_ms, ends_ms, scoring,"
    " access, team_size, penalty_minutes, revealed) VALUES ('contest', ?1, 'Upcoming', '',"
    " 'Benchmark GPU', ?1 + 7200000, ?1 + 9000000, 'speed', 'roster', 2, 20, 0)",
    "INSERT INTO event_problems (event_id, position, problem)"
    " SELECT id, position, slug FROM events, asked",
    "INSERT INTO entrants (id, event_id, name) SELECT id, 1, name FROM users WHERE name GLOB 'p*'",
    "INSERT INTO members SELECT id, 1, id FROM entrants",
    UP_TO(100000) "INSERT INTO messages (event_id, entrant_id, created_ms, question)"
    " SELECT 1, 1 + i % 2000, ?1, hex(randomblob(100)) FROM n",
    // Everybody sends 10 to the first problem, and solves the next two.
    UP_TO(?2 * 2000) "INSERT INTO submissions (user_id, entrant_id, kind, purpose, problem,"
    " created_ms, finished_ms, verdict, device, time_us, fit)"
    " SELECT 1 + i % 2000, 1 + i % 2000, 'submit', 'entry', slug, ?1 - 7000000 + i, ?1,"
    "  iif(position IN (1, 2), 'accepted', 'wrong_answer'), 'Benchmark GPU', 100 + i % 2000, 1"
    " FROM n CROSS JOIN asked ON position = iif(i < 24000, max(0, i / 2000 - 9), 3 + i / 2000 % 23)",
    UP_TO(5) "INSERT INTO submissions (user_id, entrant_id, kind, purpose, problem, created_ms,"
    " finished_ms, verdict, device, time_us, fit, original_id)"
    " SELECT user_id, entrant_id, kind, iif(id > 20000, 'final', 'rejudge'), problem, ?1, ?1,"
    "  iif(id > 20000, verdict, 'runtime_error'), device, time_us, 1, id"
    " FROM n CROSS JOIN submissions WHERE id BETWEEN iif(i, 20001, 1) AND 24000",
    "INSERT INTO submission_texts SELECT id, '{}', json_object('message', hex(randomblob(1000))),"
    " '' FROM submissions WHERE id <= 24000 OR original_id",
    UP_TO(500) "INSERT INTO submissions (user_id, kind, problem, created_ms, finished_ms, verdict)"
    " SELECT 1, 'submit', 'vector-add', ?1, ?1, 'wrong_answer' FROM n",
    NULL,
};

static const char *const after_candidates[] = {
    "UPDATE candidates SET started_ms = ?1, duration_ms = 14400000",
    "INSERT INTO drafts SELECT entrant_id, slug, 'cuda', 1, ?1,"
    " iif(entrant_id = 2001, " LARGEST_SOURCE ", hex(randomblob(2000)))"
    " FROM candidates, asked WHERE entrant_id = 2001 OR position = 0",
    UP_TO(72000) "INSERT INTO edit_batches SELECT 2001, slug, 'cuda', i - 72000, ?1,"
                 " json_array(json_object('at_ms', ?1, 'from', i, 'to', i, 'text', 'x')), NULL"
                 " FROM n, asked WHERE position = 0",
    UP_TO(999) "INSERT INTO submissions (user_id, entrant_id, kind, purpose, problem, created_ms,"
               " finished_ms, verdict, device) SELECT user_id, entrant_id, 'submit', 'entry', "
               "slug, ?1, ?1,"
               " 'wrong_answer', 'Benchmark GPU' FROM n CROSS JOIN asked ON position = i % 26"
               " CROSS JOIN candidates ON entrant_id BETWEEN 2001 AND iif(i < 10, 9999, 2001)",
    "INSERT INTO submission_texts SELECT id, '{}', '{}', CASE WHEN entrant_id IS NULL"
    " THEN " LARGEST_SOURCE " ELSE hex(randomblob(iif(entrant_id = 2001, 16384, 500))) END"
    " FROM submissions WHERE entrant_id IS NULL OR entrant_id > 2000",
    "INSERT INTO boards (problem, problem_version, backend, device, toolchain)"
    " VALUES ('vector-add', '1', 'cuda', 'Benchmark GPU', '13.0')",
    UP_TO(32000) "INSERT INTO submissions (id, user_id, kind, problem, created_ms, finished_ms,"
                 " verdict, device, time_us, board_id) SELECT 9000000 + i, 3, 'submit', "
                 "'vector-add', ?1, ?1,"
                 " 'accepted', 'Benchmark GPU', 100 + i * 2654435761 % 1000003 / 1000.0, 1 FROM n",
    "INSERT INTO submission_texts SELECT id, '{}', '{}', hex(randomblob(1500)) FROM submissions"
    " WHERE board_id = 1",
    "INSERT INTO choose_best VALUES (3, 1)",
    NULL,
};

static bool run_all(struct db *db, const char *const *sql, int64_t submits, struct error *err)
{
    bool ok = true;
    for (; ok && *sql; sql++) {
        ok =
            query_run(db, &(struct query){*sql, {INTEGER(clock_unix_ms()), INTEGER(submits)}}, err);
    }
    return ok;
}

static bool add_people(struct db *db, struct error *err)
{
    bool ok = true;
    for (int i = 1; ok && i <= EVENT_MAX_ENTRANTS + 1; i++) {
        struct user user = {.name = "root", .role = ROLE_ADMIN};
        if (i <= EVENT_MAX_ENTRANTS) {
            user.role = ROLE_MEMBER;
            snprintf(user.name, sizeof user.name, "p%d", i);
        }
        ok = user_insert(db, &user, err) && token_insert(db, &(struct token){.user_id = user.id},
                                                         secret_hash(user.name).text, "", 0, err);
    }
    return ok && query_run(db, SQL("UPDATE tokens SET used_ms = ?", INTEGER(clock_unix_ms())), err);
}

static bool choose_problems(struct db *db, struct error *err)
{
    CLEANUP(catalogue_free) struct catalogue catalogue = {0};
    bool ok =
        catalogue_load(NULL, &catalogue, err) &&
        query_run(db, SQL("CREATE TEMP TABLE asked (position INTEGER PRIMARY KEY, slug)"), err);
    for (int64_t i = 0; ok && i < EVENT_MAX_PROBLEMS; i++) {
        ok = query_run(
            db,
            SQL("INSERT INTO asked VALUES (?, ?)", INTEGER(i), TEXT(catalogue.problems[i]->slug)),
            err);
    }
    return ok;
}

// For the second problem: as many tokens as similarity compares, in no order that another has.
static bool add_long_sources(struct db *db, struct error *err)
{
    const char marks[] = "+-=<>;,.()[]{}&|";
    bool ok = true;
    for (int64_t i = 1; ok && i <= LONG_SOURCES; i++) {
        char source[SIMILARITY_MAX_TOKENS + 1] = "";
        randombytes_buf(source, SIMILARITY_MAX_TOKENS);
        for (size_t k = 0; k < SIMILARITY_MAX_TOKENS; k++) {
            source[k] = marks[source[k] & 15];
        }
        ok = query_run(db,
                       SQL("UPDATE submission_texts SET source = ? WHERE submission_id = ?",
                           TEXT(source), INTEGER(20000 + i)),
                       err);
    }
    return ok;
}

static bool add_candidates(struct db *db, struct error *err)
{
    struct intake intake;
    bool ok = intake_begin(db, 2, &intake, err);
    for (int i = 1; ok && i <= CANDIDATES; i++) {
        AUTO_FREE char *name = string_format("c%d", i);
        struct secret hash = secret_hash(name);
        int64_t now_ms = clock_unix_ms();
        int64_t id = 0;
        ok = candidate_insert(
            db, &intake,
            &(struct new_candidate){name, NULL, false, now_ms, now_ms + DAY_MS, hash.text}, &id,
            err);
    }
    return ok;
}

static bool fill(int64_t submits, struct error *err)
{
    AUTO_DB struct db *db = NULL;
    AUTO_ROLLBACK struct txn txn = {0};
    return db_open("data", &db, err) && query_run(db, SQL("PRAGMA cache_size = -500000"), err) &&
           query_run(db, SQL("PRAGMA foreign_keys = OFF"), err) && txn_begin(db, &txn, err) &&
           add_people(db, err) && choose_problems(db, err) &&
           run_all(db, before_candidates, submits, err) && add_long_sources(db, err) &&
           add_candidates(db, err) && run_all(db, after_candidates, submits, err) &&
           txn_commit(&txn, err);
}

int main(int argc, char **argv)
{
    BUG_UNLESS(argc == 3 && sodium_init() >= 0);
    struct error err = {0};
    bool ok = chdir(argv[1]) == 0 || error_errno(&err, "cannot enter %s", argv[1]);
    if (!ok || !fill(strtoll(argv[2], NULL, 10), &err)) {
        fprintf(stderr, "bench_limits: %s\n", err.message);
        return 2;
    }
    return 0;
}
