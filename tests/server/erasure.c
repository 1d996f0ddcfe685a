// Deleting accounts, submissions and events, and what that leaves on the disk.
#include <signal.h>

#include "base/file.h"
#include "tests/server/database.h"
#include "tests/server/events.h"

#define ROOT as("root")
#define BOARD "/problems/vector-add/leaderboard"

static const char *records(void)
{
    return each(get(NULL, "/problems/vector-add/statistics"), "records", "time_us");
}

static void store_large(const char *who, const char *members, int count)
{
    for (int i = 0; i < count; i++) {
        assert_int_equal(send_large(who, members).status, 202);
    }
    drain();
}

static sqlite3 *begin_reading(void)
{
    sqlite3 *reader = database_open(DATABASE);
    assert_int_equal(sqlite3_exec(reader, "BEGIN; SELECT count(*) FROM users", NULL, NULL, NULL),
                     SQLITE_OK);
    return reader;
}

// The connection stays open, since closing the last one would empty the log by itself.
static void end_reading(sqlite3 *reader)
{
    assert_int_equal(sqlite3_exec(reader, "COMMIT", NULL, NULL, NULL), SQLITE_OK);
}

static void a_deleted_submission_yields_to_the_next_best(NO_STATE)
{
    solve(BOB, "'time_us':30");
    solve(ADA, "'time_us':20");
    const char *middle = solve(ADA, "'time_us':10,'stdout':'to be forgotten'");
    const char *best = solve(ADA, "'time_us':5");
    assert_string_equal(records(), "30 20 10 5");
    expect(204, ROOT, "DELETE", text("/admin%s", middle), NULL);
    assert_false(is_on_disk("to be forgotten"));
    assert_string_equal(records(), "30 20 5");
    expect(204, ROOT, "DELETE", text("/admin%s", best), NULL);
    assert_string_equal(each(get(NULL, BOARD), "entries", "time_us"), "20 30");
    expect(204, ROOT, "DELETE", "/admin/submissions/2", NULL);
    assert_string_equal(each(get(NULL, "/ranking"), "entries", "user"), "bob");
    expect(404, ROOT, "DELETE", "/admin/submissions/2", NULL);
    struct reply audit = get(ROOT, "/admin/audit");
    assert_at(audit, "entries.0.action", "deleted a submission");
    assert_at(audit, "entries.0.path", "/api/v1/admin/submissions/2");
}

static void an_unfinished_submission_can_be_deleted(NO_STATE)
{
    const char *running = submit_held(ADA);
    const char *waiting = submit(ADA, "{'hold':true}");
    AUTO_CLOSE int events = open_events(ADA, waiting);
    read_until(events, "queued");
    expect(204, ROOT, "DELETE", text("/admin%s", waiting), NULL);
    AUTO_BUFFER struct buffer rest = {0};
    struct error err = {0};
    assert_ok(fd_read_all(events, &rest, &err), err);
    expect(204, ROOT, "DELETE", text("/admin%s", running), NULL);
    solve(ADA, "");
    assert_string_equal(each(get(ADA, "/submissions"), "submissions", "id"), "3");
}

static void a_deleted_entry_leaves_the_scoreboard(NO_STATE)
{
    make_contest("'scoring':'speed'");
    enter(ADA);
    enter(BOB);
    site_set_clock(START_MS);
    const char *fastest = solve_entry(BOB, "'time_us':1");
    solve_entry(ADA, "'time_us':9");
    assert_string_equal(each(get(ADA, "/contests/1/scoreboard"), "rows", "name"), "bob ada");
    expect(204, ROOT, "DELETE", text("/admin%s?confirm=any", fastest), NULL);
    assert_at(get(ADA, "/contests/1/scoreboard"), "rows.0.name", "ada");
    assert_at(get(OLGA, "/contests/1/audit"), "entries.0.action", "deleted a submission");
}

static void a_deleted_account_gives_its_space_back(NO_STATE)
{
    solve(BOB, "'time_us':20");
    solve(ADA, "'time_us':10");
    store_large(ADA, A_RUN, 30);
    submit_held(ADA);
    assert_true(file_bytes(DATABASE) > (int64_t)(4 * MIB));
    assert_refused(call(ROOT, "DELETE", "/admin/users/root", NULL), 409, "account page");
    expect(404, ROOT, "DELETE", "/admin/users/(site)", NULL);
    expect(204, ROOT, "DELETE", "/admin/users/ada", NULL);
    await_deletions(ROOT);
    assert_true(file_bytes(DATABASE) + file_bytes(DATABASE "-wal") < (int64_t)MIB);
    assert_false(is_on_disk("bulky text"));
    assert_string_equal(records(), "20");
    assert_at(get(ROOT, "/admin/audit"), "entries.0.action", "deleted an account");
    solve(BOB, "");
}

// The reader makes the log so long that the deletion waits, and that a thread has to copy it.
static void a_large_account_is_out_of_sight_at_once_and_gone_after_a_crash(NO_STATE)
{
    make_contest("'scoring':'speed'");
    enter(ADA);
    site_set_clock(START_MS);
    solve_entry(ADA, "");
    const char *published = solve(ADA, "'time_us':10");
    expect(204, ADA, "PUT", text("%s/publication", published), "{}");
    solve(BOB, "'time_us':20");
    sqlite3 *reader = begin_reading();
    store_large(ADA, A_RUN, 40);
    assert_string_equal(records(), "10");
    expect(204, ROOT, "DELETE", "/admin/users/ada", NULL);

    expect(401, ADA, "GET", "/tokens", NULL);
    expect(404, BOB, "GET", published, NULL);
    expect(404, ROOT, "PATCH", "/admin/users/(deleted%202)", "{'disabled':false}");
    assert_string_equal(each(get(NULL, BOARD), "entries", "user"), "bob");
    assert_string_equal(records(), "20");
    assert_at(get(BOB, "/problems/vector-add/solutions"), "solutions", "[]");
    assert_at(get(BOB, "/contests/1/scoreboard"), "rows.0.name", "Deleted account 1");
    assert_at(get(sign_up("ada"), "/submissions"), "submissions", "[]");
    assert_string_equal(sql("SELECT kind FROM erasures"), "account");

    site_stop(SIGKILL);
    site_start();
    assert_at(get(ROOT, "/admin/storage"), "deleting", "true");
    end_reading(reader);
    await_deletions(ROOT);
    assert_false(is_on_disk("bulky text"));
    assert_string_equal(
        sql("SELECT count(*) FROM users WHERE role = 'deleted';"
            "SELECT count(*) FROM entrants; SELECT id FROM submissions ORDER BY id"),
        "0 1 1 3");
    sqlite3_close(reader);
}

static void erased_text_leaves_the_log_when_the_reader_does(void **state)
{
    bool crash = *state != NULL;
    await(ADA, submit(ADA, "to be forgotten"));
    sqlite3 *reader = begin_reading();
    expect(204, ROOT, "DELETE", "/admin/users/ada", NULL);
    assert_at(get(ROOT, "/admin/storage"), "deleting", "true");
    assert_true(is_on_disk("to be forgotten"));
    if (crash) {
        site_stop(SIGKILL);
        site_start();
        assert_true(is_on_disk("to be forgotten"));
    }
    end_reading(reader);
    AWAIT(!is_on_disk("to be forgotten"));
    sqlite3_close(reader);
}

static void a_long_log_that_another_program_empties_holds_nothing_up(NO_STATE)
{
    sqlite3 *reader = begin_reading();
    store_large(ADA, A_RUN, 40);
    expect(204, ROOT, "DELETE", "/admin/users/ada", NULL);
    end_reading(reader);
    AWAIT(sqlite3_wal_checkpoint_v2(reader, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL) ==
          SQLITE_OK);
    await_deletions(ROOT);
    assert_false(is_on_disk("bulky text"));
    sqlite3_close(reader);
}

static void large_events_are_deleted_whole(NO_STATE)
{
    make_contest("'scoring':'speed'");
    for (int i = 0; i < 40; i++) {
        enter(as(text("p%d", i)));
    }
    enter(ADA);
    site_set_clock(START_MS);
    store_large(ADA, "'contest':1,'problem':'" SECRET "'", 5);
    expect(201, OLGA, "POST", "/contests/1/announcements", "{'text':'bulky text'}");
    make_screen("'blind':false");
    const char *candidate = NULL;
    for (int i = 0; i < 5; i++) {
        candidate = invite(2, "Cleo");
        expect(200, candidate, "POST", "/candidate/start", NULL);
        expect(200, candidate, "PUT", "/candidate/drafts/" SECRET,
               text("{'source':'%s','revision':0}", repeated("bulky text", (20 + i) * KIB)));
        store_large(candidate, "'problem':'" SECRET "'", 1);
    }
    expect(204, OLGA, "DELETE", "/screens/2", NULL);
    expect(401, candidate, "GET", "/candidate", NULL);
    expect(204, OLGA, "DELETE", "/contests/1", NULL);
    expect(404, OLGA, "GET", "/contests/1", NULL);
    await_deletions(ROOT);
    assert_false(is_on_disk("bulky text") || is_on_disk("Cleo"));
    assert_string_equal(sql("SELECT id FROM events; SELECT id FROM submissions;"
                            "SELECT id FROM users WHERE role = 'candidate'"),
                        "");
    assert_at(get(ADA, "/account/storage"), "stored_bytes", "0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EVENT_TEST(a_deleted_submission_yields_to_the_next_best),
        EVENT_TEST(an_unfinished_submission_can_be_deleted),
        EVENT_TEST(a_deleted_entry_leaves_the_scoreboard),
        EVENT_TEST(a_deleted_account_gives_its_space_back),
        EVENT_TEST(a_large_account_is_out_of_sight_at_once_and_gone_after_a_crash),
        EVENT_TEST(erased_text_leaves_the_log_when_the_reader_does),
        {"and_so_it_does_after_a_crash", erased_text_leaves_the_log_when_the_reader_does,
         event_setup, site_teardown, "crash"},
        EVENT_TEST(a_long_log_that_another_program_empties_holds_nothing_up),
        EVENT_TEST(large_events_are_deleted_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
