// Finals and rejudges that are stored in steps: nobody sees half of one, and a restart finishes it.
#include "db/long_writes.h"

#include <signal.h>

#include "base/file.h"
#include "db/attempts.h"
#include "db/open.h"
#include "db/query.h"
#include "server/events/standings.h"
#include "tests/server/events.h"

#define ENTRANTS 30

static struct db *db;
static struct error err;

// The site is stopped, and the test takes the steps.
static void take_over(void)
{
    assert_int_equal(site_stop(0), 0);
    assert_ok(db_open(text("%s/data", site.folder), &db, &err), err);
}

static void hand_back(void)
{
    db_close(&db);
    site_start();
    // This waits for every long write before it.
    expect(200, OLGA, "PATCH", "/contests/1", "{}");
}

static void take_smallest_steps(int count)
{
    for (int64_t unfinished_id = 0; count--;) {
        assert_ok(long_writes_step(db, 0, &unfinished_id, &err), err);
        assert_true(unfinished_id > 0);
    }
}

static const char *state_of(enum purpose purpose)
{
    struct batch batch;
    assert_ok(batch_read(db, 1, purpose, &batch, &err), err);
    return text("%d of %d", (int)batch.done, (int)batch.total);
}

static int count_solved(void)
{
    AUTO_EVENT struct event contest = {0};
    AUTO_STANDINGS struct standings standings = {0};
    assert_ok(event_read(db, EVENT_CONTEST, 1, 0, &contest, &err) &&
                  standings_load(db, &contest, (struct standings_view){0}, &standings, &err),
              err);
    int solved = 0;
    for (size_t i = 0; i < standings.count; i++) {
        solved += standings.rows[i].solved;
    }
    return solved;
}

static void hold_a_contest(void)
{
    make_contest("'freeze_ms':0");
    site_set_clock(START_MS);
    for (int i = 0; i < ENTRANTS; i++) {
        enter(as(text("p%d", i)));
        submit_entry(as(text("p%d", i)), "{'result':{'time_us':5}}");
    }
    drain();
    site_set_clock(END_MS);
}

static void finals_are_whole_from_the_first_step_to_the_last(NO_STATE)
{
    hold_a_contest();
    take_over();
    AUTO_JSON cJSON *ids = cJSON_CreateArray();
    // The last stands for an entry that is deleted before its turn.
    for (int id = 1; id <= ENTRANTS + 1; id++) {
        cJSON_AddItemToArray(ids, cJSON_CreateNumber(id <= ENTRANTS ? id : 9999));
    }
    assert_ok(batch_queue(db, 1, PURPOSE_FINAL, ids, 3, 0, &err), err);
    assert_string_equal(state_of(PURPOSE_FINAL), "0 of 93");
    take_smallest_steps(1);
    assert_string_equal(state_of(PURPOSE_FINAL), "0 of 91");
    hand_back();
    drain();
    assert_at(get(OLGA, "/contests/1/finals"), "done", "90");
    assert_at(get(OLGA, "/contests/1/scoreboard"), "rows.29.cells.0.final.rounds", "3");

    take_over();
    assert_ok(batch_discard(db, 1, PURPOSE_FINAL, 0, &err), err);
    take_smallest_steps(10);
    assert_string_equal(state_of(PURPOSE_FINAL), "0 of 0");
    hand_back();
    assert_at(get(OLGA, "/contests/1/scoreboard"), "final", "false");
    assert_at(expect(202, OLGA, "POST", "/contests/1/finals", "{'rounds':4}"), "total", "120");
}

static void a_half_applied_rejudge_shows_as_applied(NO_STATE)
{
    hold_a_contest();
    expect(202, OLGA, "POST", "/contests/1/rejudge", "{'problem':'" SECRET "'}");
    drain();
    take_over();
    assert_ok(query_run(db,
                        SQL("UPDATE submissions SET verdict = 'wrong_answer' WHERE original_id"),
                        &err),
              err);
    assert_int_equal(count_solved(), ENTRANTS);
    assert_ok(rejudge_apply(db, 1, 0, &err), err);
    for (int i = 0; i < ENTRANTS / 2; i++) {
        assert_int_equal(count_solved(), 0);
        assert_string_equal(state_of(PURPOSE_REJUDGE), "0 of 0");
        take_smallest_steps(1);
    }
    hand_back();
    assert_string_equal(each(get(OLGA, "/contests/1/submissions"), "submissions", "verdict"),
                        text("%swrong_answer", repeated("wrong_answer ", ENTRANTS - 1)));
}

static void of_two_starts_at_once_one_is_refused(NO_STATE)
{
    hold_a_contest();
    const char *request = text("POST /api/v1/contests/1/finals HTTP/1.0\r\n%s\r\n\r\n", OLGA);
    kill(site.pid, SIGSTOP);
    AUTO_CLOSE int first = send_raw(request);
    AUTO_CLOSE int second = send_raw(request);
    kill(site.pid, SIGCONT);
    const char *answers = text("%s%s", read_until(first, "}"), read_until(second, "}"));
    assert_contains(answers, " 202 ");
    assert_contains(answers, " 409 ");
    assert_at(get(OLGA, "/contests/1/finals"), "total", "150");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EVENT_TEST(finals_are_whole_from_the_first_step_to_the_last),
        EVENT_TEST(a_half_applied_rejudge_shows_as_applied),
        EVENT_TEST(of_two_starts_at_once_one_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
