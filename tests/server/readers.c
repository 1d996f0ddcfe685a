// The threads for slow reads: who gets them, and that their answers are fresh and private.
#include "server/site/readers.h"

#include <poll.h>
#include <semaphore.h>
#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "db/open.h"
#include "tests/server/events.h"

// It keeps its thread until it is let go.
struct held_read {
    struct read read;
    sem_t let_go;
    bool started;
    bool done;
};

static bool note_start(struct read *read)
{
    ((struct held_read *)read)->started = true;
    return true;
}

static void wait_to_go(struct read *read, struct db *db)
{
    (void)db;
    sem_wait(&((struct held_read *)read)->let_go);
}

static void note_end(struct read *read)
{
    ((struct held_read *)read)->done = true;
}

static struct readers *readers;
static struct held_read reads[8];
static size_t read_count;
static bool scrub_is_owed;
static int64_t now_ms;

static int readers_setup(void **state)
{
    folder_setup(state);
    struct error err = {0};
    AUTO_DB struct db *db = NULL;
    assert_ok(db_open(site.folder, &db, &err) && readers_start(site.folder, &readers, &err), err);
    return 0;
}

static int readers_teardown(void **state)
{
    while (read_count) {
        sem_post(&reads[--read_count].let_go);
    }
    readers_stop(&readers);
    return site_teardown(state);
}

static void add(const char *caller, const char *address, int64_t shared_work)
{
    struct held_read *held = &reads[read_count++];
    *held = (struct held_read){.read = {.shared_work = shared_work,
                                        .on_start = note_start,
                                        .perform = wait_to_go,
                                        .on_done = note_end,
                                        .drop = note_end}};
    sem_init(&held->let_go, 0, 0);
    readers_add(readers, &held->read, caller, address);
    readers_turn(readers, scrub_is_owed, now_ms);
}

static void let_go(size_t place)
{
    sem_post(&reads[place].let_go);
    while (!reads[place].done) {
        poll(&(struct pollfd){.fd = readers_fd(readers), .events = POLLIN}, 1, -1);
        readers_turn(readers, scrub_is_owed, now_ms);
    }
}

// A letter for each read: waiting, running or done.
static const char *states(void)
{
    char letters[ARRAY_COUNT(reads) + 1] = "";
    for (size_t i = 0; i < read_count; i++) {
        letters[i] = "wrd"[reads[i].started + reads[i].done];
    }
    return text("%s", letters);
}

static void nobody_has_all_the_threads_and_callers_take_turns(NO_STATE)
{
    for (int i = 0; i < 4; i++) {
        add("ada", "hall", 0);
    }
    add("bob", "hall", 0);
    add("cy", "hall", 0);
    add("dan", "home", 0);
    assert_string_equal(states(), "rrwwrwr");
    let_go(0);
    assert_string_equal(states(), "drwwrrr");
    let_go(4);
    assert_string_equal(states(), "drrwdrr");
}

static void reads_of_the_same_work_run_one_after_another(NO_STATE)
{
    add("ada", "a", 1);
    add("bob", "b", 1);
    add("cy", "c", 2);
    assert_string_equal(states(), "rwr");
    let_go(0);
    assert_string_equal(states(), "drr");
}

static void pass(int64_t ms)
{
    now_ms += ms;
    readers_turn(readers, scrub_is_owed, now_ms);
}

static void a_scrub_that_has_waited_gets_a_moment_without_reads(NO_STATE)
{
    scrub_is_owed = true;
    add("ada", "a", 0);
    pass(READERS_SCRUB_PATIENCE_MS);
    add("bob", "b", 0);
    pass(HOUR_MS);
    let_go(0);
    pass(READERS_SCRUB_GAP_MS - 1);
    assert_string_equal(states(), "dw");
    pass(1);
    assert_string_equal(states(), "dr");

    pass(READERS_SCRUB_PATIENCE_MS);
    add("cy", "c", 0);
    assert_string_equal(states(), "drw");
    scrub_is_owed = false;
    pass(0);
    assert_string_equal(states(), "drr");
}

static int ask(const char *who, const char *path)
{
    return send_raw(text("GET /api/v1%s HTTP/1.0\r\n%s\r\n\r\n", path, who));
}

static void a_scoreboard_shows_every_write_before_it_and_nothing_frozen(NO_STATE)
{
    const char *const others[] = {"/contests/1/export", "/contests/1/similarity",
                                  "/contests/1",        "/contests/1/submissions",
                                  "/account/export",    "/users/ada"};
    make_contest("'access':'public'");
    enter(ADA);
    site_set_clock(FREEZE_MS);
    for (int round = 1; round <= 8; round++) {
        int busy[ARRAY_COUNT(others)];
        for (size_t i = 0; i < ARRAY_COUNT(others); i++) {
            busy[i] = ask(i % 2 ? OLGA : as("root"), others[i]);
        }
        AUTO_CLOSE int earlier = ask(OLGA, "/contests/1/scoreboard");
        solve_entry(ADA, "'time_us':5");
        AUTO_CLOSE int of_staff = ask(OLGA, "/contests/1/scoreboard");
        AUTO_CLOSE int of_public = ask(BOB, "/contests/1/scoreboard");
        read_until(of_staff, text("\"attempts\":%d,\"pending\":0", round));
        read_until(of_public, text("\"attempts\":0,\"pending\":%d", round));
        for (size_t i = 0; i < ARRAY_COUNT(others); i++) {
            read_until(busy[i], " 200 ");
            close(busy[i]);
        }
    }
}

static void the_site_stops_cleanly_with_reads_waiting(NO_STATE)
{
    make_contest("'access':'public'");
    int waiting[100];
    for (size_t i = 0; i < ARRAY_COUNT(waiting); i++) {
        waiting[i] = ask(ADA, "/contests/1/scoreboard");
    }
    read_until(waiting[0], " 200 ");
    assert_int_equal(site_stop(0), 0);
    for (size_t i = 0; i < ARRAY_COUNT(waiting); i++) {
        close(waiting[i]);
    }
    site_start();
}

static void only_an_admin_is_told_why_the_server_failed(NO_STATE)
{
    make_contest("'access':'public'");
    enter(ADA);
    sqlite3 *outside = NULL;
    assert_int_equal(sqlite3_open(text("%s/data/warpjudge.db", site.folder), &outside), SQLITE_OK);
    sqlite3_busy_timeout(outside, 10000);
    assert_int_equal(sqlite3_exec(outside, "ALTER TABLE messages RENAME TO lost", NULL, NULL, NULL),
                     SQLITE_OK);
    sqlite3_close(outside);
    assert_refused(call(ADA, "GET", "/contests/1/messages", NULL), 500, "tell an admin");
    assert_refused(call(ADA, "POST", "/contests/1/questions", "{'text':'?'}"), 500,
                   "tell an admin");
    assert_refused(call(as("root"), "GET", "/contests/1/messages", NULL), 500, "no such table");
}

#define READERS_TEST(test) cmocka_unit_test_setup_teardown(test, readers_setup, readers_teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        READERS_TEST(nobody_has_all_the_threads_and_callers_take_turns),
        READERS_TEST(reads_of_the_same_work_run_one_after_another),
        READERS_TEST(a_scrub_that_has_waited_gets_a_moment_without_reads),
        EVENT_TEST(a_scoreboard_shows_every_write_before_it_and_nothing_frozen),
        EVENT_TEST(the_site_stops_cleanly_with_reads_waiting),
        EVENT_TEST(only_an_admin_is_told_why_the_server_failed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
