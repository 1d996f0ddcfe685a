// bench_site FOLDER COUNT fills a database with that many ranked submissions, 100 from each of the
// people p1, p2 and so on, whose tokens are their names.
//
// bench_site FOLDER is the real server on it, until its input closes. Its judge accepts each job at
// once, with a better time than the last, but waits while FOLDER/paused exists. SIGUSR1 puts
// its date a day ahead. If FOLDER/turns exists, it gets a line for each turn of the event loop: the
// thread's processor time and the wall time, in microseconds.
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sodium.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/json_lines.h"
#include "base/memory.h"
#include "base/paths.h"
#include "catalogue/catalogue.h"
#include "db/open.h"
#include "db/query.h"
#include "db/tokens.h"
#include "db/users.h"
#include "fleet/supervisor.h"
#include "server/accounts/secret.h"
#include "server/http/limiter.h"
#include "server/server.h"

#define IDENTITY "\"backend\":\"cuda\",\"device\":\"Benchmark GPU\",\"toolchain\":\"13.0\""
#define BUSIEST "vector-add"

static int run_worker(void)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    AUTO_BUFFER struct buffer pending = {0};
    struct error err = {0};
    BUG_UNLESS(catalogue_load_one(NULL, BUSIEST, &problem, &err));
    dprintf(STDOUT_FILENO, "{\"type\":\"ready\"," IDENTITY "}\n");
    for (double time_us = 100; json_line_fill(STDIN_FILENO, &pending, &err);) {
        for (cJSON *job = NULL; json_line_take(&pending, &job, &err) && job; cJSON_Delete(job)) {
            while (access("paused", F_OK) == 0) {
                usleep(10000);
            }
            if (strcmp(json_string_or(job, "type", ""), "job") == 0) {
                dprintf(STDOUT_FILENO,
                        "{\"type\":\"result\",\"id\":%.0f,\"result\":{\"verdict\":\"accepted\","
                        "\"ranked\":true,\"time_us\":%.5g,\"problem\":\"" BUSIEST "\","
                        "\"problem_version\":\"%s\"," IDENTITY "}}\n",
                        json_number_or(job, "id", 0), time_us *= 0.9995, problem->version);
            }
        }
    }
    return 0;
}

static bool add_people(struct db *db, int64_t count, struct error *err)
{
    bool ok = true;
    for (int i = 1; ok && i <= count; i++) {
        struct user user = {0};
        snprintf(user.name, sizeof user.name, "p%d", i);
        ok = user_insert(db, &user, err) && token_insert(db, &(struct token){.user_id = user.id},
                                                         secret_hash(user.name).text, "", 0, err);
    }
    return ok;
}

static bool add_boards(struct db *db, int64_t *busiest, int64_t *count, struct error *err)
{
    CLEANUP(catalogue_free) struct catalogue catalogue = {0};
    bool ok = catalogue_load(NULL, &catalogue, err);
    for (size_t i = 0; ok && i < catalogue.count; i++) {
        const struct problem *problem = catalogue.problems[i];
        ok = query_integer(db,
                           SQL("INSERT INTO boards (problem, problem_version, backend, device,"
                               " toolchain) VALUES (?, ?, 'cuda', 'Benchmark GPU', '13.0')"
                               " RETURNING id",
                               TEXT(problem->slug), TEXT(problem->version)),
                           count, err);
        *busiest = strcmp(problem->slug, BUSIEST) == 0 ? *count : *busiest;
    }
    return ok;
}

// Everybody sends 30 to the busiest board, and about 4 to each of 18 others.
static bool fill(int64_t count, struct error *err)
{
    AUTO_DB struct db *db = NULL;
    AUTO_ROLLBACK struct txn txn = {0};
    int64_t busiest = 0;
    int64_t boards = 0;
    return db_open("data", &db, err) && query_run(db, SQL("PRAGMA cache_size = -500000"), err) &&
           query_run(db, SQL("PRAGMA journal_mode = OFF"), err) &&
           query_run(db, SQL("PRAGMA foreign_keys = OFF"), err) && txn_begin(db, &txn, err) &&
           add_people(db, count / 100, err) && add_boards(db, &busiest, &boards, err) &&
           query_run(db,
                     SQL("WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT ?1)"
                         " INSERT INTO submissions (user_id, kind, problem, created_ms, verdict,"
                         "  device, time_us, board_id)"
                         " SELECT 1 + i / 100, 'submit', problem, ?4 - (?1 - i) * 30000,"
                         "  'accepted', device, 90 + i * 2654435761 % 1000003 / 100 / 100.0, id"
                         " FROM n CROSS JOIN boards"
                         " ON id = iif(i % 100 < 30, ?2, 1 + i / 4 * 7 % ?3)",
                         INTEGER(count), INTEGER(busiest), INTEGER(boards),
                         INTEGER(clock_unix_ms())),
                     err) &&
           query_run(db,
                     SQL("INSERT INTO submission_texts SELECT id, '{}', '{}', '' FROM submissions"),
                     err) &&
           query_run(db,
                     SQL("INSERT INTO bests (user_id, board_id, score, submission_id, created_ms,"
                         " published) SELECT user_id, board_id, min(time_us), id, created_ms, 0"
                         " FROM submissions WHERE board_id IS NOT NULL GROUP BY board_id, user_id"),
                     err) &&
           txn_commit(&txn, err);
}

static _Thread_local int turns_fd = -1;
static atomic_int days_ahead;

static int64_t thread_time_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

// The linker puts this in place of poll. A turn is all that the event loop does between two.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
int __wrap_poll(struct pollfd *watched, nfds_t count, int timeout_ms),
    __real_poll(struct pollfd *watched, nfds_t count, int timeout_ms);

int __wrap_poll(struct pollfd *watched, nfds_t count, int timeout_ms)
{
    static int64_t thread_start_ns;
    static int64_t start_ns;
    if (turns_fd < 0) {
        return __real_poll(watched, count, timeout_ms);
    }
    if (start_ns) {
        dprintf(turns_fd, "%" PRId64 " %" PRId64 "\n", (thread_time_ns() - thread_start_ns) / 1000,
                (clock_monotonic_ns() - start_ns) / 1000);
    }
    int ready = __real_poll(watched, count, timeout_ms);
    thread_start_ns = thread_time_ns();
    start_ns = clock_monotonic_ns();
    return ready;
}

static void skip_a_day(int signal)
{
    (void)signal;
    days_ahead++;
}

static int64_t now_ms(void)
{
    return clock_unix_ms() + days_ahead * DAY_MS;
}

static void print_address(const char *url, const char *setup_url)
{
    (void)setup_url;
    dprintf(STDOUT_FILENO, "%s\n", url);
}

static bool serve(struct error *err)
{
    AUTO_FREE char *program = path_in_root("tests/bench_site");
    AUTO_FREE char *tracks = path_of_shared("problems/tracks.json");
    // Its worker makes no comparisons.
    struct server_settings settings = {.data_folder = "data",
                                       .listen = "127.0.0.1:0",
                                       .http = HTTP_USUAL_SETTINGS,
                                       .pages_folder = "web",
                                       .tracks_file = tracks,
                                       .judge_command = (const char *const[]){program, "-", NULL},
                                       .judge_silence_limit_ms = JUDGE_SILENCE_LIMIT_MS,
                                       .without_board_jobs = true,
                                       .without_examinations = true,
                                       .without_par = true,
                                       .now_ms = now_ms,
                                       .stop_fd = STDIN_FILENO,
                                       .on_ready = print_address};
    turns_fd = open("turns", O_WRONLY | O_APPEND | O_CLOEXEC);
    signal(SIGUSR1, skip_a_day);
    return server_run(&settings, err);
}

int main(int argc, char **argv)
{
    BUG_UNLESS(argc > 1 && sodium_init() >= 0);
    signal(SIGPIPE, SIG_IGN);
    if (strcmp(argv[1], "-") == 0) {
        return run_worker();
    }
    struct error err = {0};
    bool ok = chdir(argv[1]) == 0 || error_errno(&err, "cannot enter %s", argv[1]);
    if (!ok || !(argc > 2 ? fill(strtoll(argv[2], NULL, 10), &err) : serve(&err))) {
        fprintf(stderr, "bench_site: %s\n", err.message);
        return 2;
    }
    return 0;
}
