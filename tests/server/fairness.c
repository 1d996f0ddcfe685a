#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "db/fair_share.h"
#include "db/queue.h"
#include "tests/server/events.h"

#define TABS 4

// Returns once the worker has it.
static void hold_the_judge(void)
{
    AUTO_CLOSE int events = open_events(as("dan"), submit(as("dan"), "{'hold':true}"));
    read_until(events, "checking");
}

static void entries_go_before_practice_and_that_before_rejudges(NO_STATE)
{
    make_contest("'access':'public'");
    enter(ADA);
    enter(BOB);
    site_set_clock(START_MS);
    solve_entry(ADA, "'time_us':1");
    hold_the_judge();
    expect(202, OLGA, "POST", "/contests/1/rejudge", "{'problem':'" SECRET "'}");
    submit(as("cy"), "4");
    submit_entry(ADA, "5");
    submit_entry(ADA, "6");
    submit_entry(BOB, "7");
    site_open_gate();
    drain();
    assert_string_equal(jobs_taken(), "1 2 7 5 6 4 3 ");
}

#define HELD "{'hold':true}"

static int64_t clock_ms;

static void pass(int64_t ms)
{
    site_set_clock(clock_ms += ms);
}

// Lets a job that waits at the gate take this long.
static void run_for(const char *who, const char *submission, int64_t ms)
{
    await_start(who, submission);
    pass(ms);
    site_open_gate();
    await(who, submission);
}

static void begin_contest(void)
{
    make_contest("'access':'public'");
    enter(ADA);
    enter(BOB);
    site_set_clock(clock_ms = START_MS);
}

static void hundred_slow_entries_hold_up_practice_for_one_allowance(NO_STATE)
{
    begin_contest();
    for (int i = 0; i < QUEUE_MAX_JOBS_EACH; i++) {
        submit_entry(ADA, HELD);
    }
    const char *practice = submit(as("cy"), HELD);
    const char *honest = submit_entry(BOB, HELD);
    run_for(ADA, "/submissions/1", 40000);
    run_for(BOB, honest, 3000);
    run_for(ADA, "/submissions/2", 40000);
    const char *more = submit(as("cy"), HELD);
    run_for(as("cy"), practice, 3000);
    await_start(as("cy"), more);
    assert_string_equal(jobs_taken(), "1 102 2 101 103 ");

    // Once her use has decayed, her entries go before practice again.
    const char *last = submit(as("dan"), HELD);
    assert_at(get(as("dan"), last), "queue_position", "1");
    run_for(as("cy"), more, FAIR_SHARE_HALF_LIFE_MS);
    await_start(ADA, "/submissions/3");
    assert_string_equal(jobs_taken(), "1 102 2 101 103 3 ");
}

// Ada's first job ends in the given way after 30 s, while Bob's took 20 s. Her next must then wait
// behind his, though she sent it first.
static void assert_charged(const char *script, void (*end)(const char *submission))
{
    clock_ms = 0;
    run_for(BOB, submit(BOB, HELD), 20000);
    const char *first = submit(ADA, script);
    await_start(ADA, first);
    submit(ADA, HELD);
    const char *his = submit(BOB, HELD);
    assert_at(get(BOB, his), "queue_position", "2");
    pass(30000);
    end(first);
    await_start(BOB, his);
    assert_string_equal(jobs_taken(), "1 2 4 ");
}

static void cancel(const char *submission)
{
    expect(204, ADA, "POST", text("%s/cancel", submission), NULL);
}

static void let_go(const char *submission)
{
    (void)submission;
    site_open_gate();
}

static void cancelled_job_is_charged(NO_STATE)
{
    assert_charged(HELD, cancel);
}

static void job_that_kills_its_judge_is_charged(NO_STATE)
{
    assert_charged("{'hold':true,'faults':1,'fault':'death'}", let_go);
}

static void use_survives_a_restart_and_leaves_out_the_wait_for_the_device(NO_STATE)
{
    clock_ms = 0;
    run_for(ADA, submit(ADA, HELD), 20000);
    run_for(BOB, submit(BOB, "{'hold':true,'result':{'stages_ms':{'wait':45000}}}"), 50000);
    site_stop(SIGKILL);
    site_start();
    hold_the_judge();
    submit(ADA, "4");
    assert_at(get(BOB, submit(BOB, "5")), "queue_position", "1");
}

static void running_job_is_charged_before_its_author_gets_another_slot(NO_STATE)
{
    site_stop(SIGTERM);
    site_write("slots", "2");
    site_start();
    clock_ms = 0;
    run_for(BOB, submit(BOB, HELD), 10000);
    const char *oldest = submit_held(as("cy"));
    submit_held(ADA);
    submit(ADA, HELD);
    const char *his = submit(BOB, HELD);
    run_for(as("cy"), oldest, 30000);
    await_start(BOB, his);
    assert_string_equal(jobs_taken(), "1 2 3 5 ");
}

static void crowd_behind_one_address_has_four_tabs_each(NO_STATE)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    make_contest("'access':'public'");
    site_set_clock(START_MS);
    hold_the_judge();
    int tabs[CROWD][TABS];
    for (int i = 0; i < CROWD; i++) {
        const char *who = as(text("p%d", i));
        enter(who);
        const char *entry = submit_entry(who, text("{'result':{'time_us':%d}}", 1000 - i));
        for (int tab = 0; tab < TABS; tab++) {
            tabs[i][tab] = open_events(who, tab ? "/contests/1" : entry);
            read_until(tabs[i][tab], "}\n\n");
        }
    }
    expect(201, OLGA, "POST", "/contests/1/announcements", "{'text':'Go'}");
    site_open_gate();
    for (int i = 0; i < CROWD; i++) {
        for (int tab = 0; tab < TABS; tab++) {
            read_until(tabs[i][tab], tab ? "event: change" : "\"verdict\":\"accepted\"");
            close(tabs[i][tab]);
        }
    }
    for (int i = 0; i < CROWD; i++) {
        assert_at(get(as(text("p%d", i)), "/contests/1/scoreboard?limit=1"), "me.rank",
                  text("%d", CROWD - i));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EVENT_TEST(entries_go_before_practice_and_that_before_rejudges),
        EVENT_TEST(hundred_slow_entries_hold_up_practice_for_one_allowance),
        EVENT_TEST(cancelled_job_is_charged),
        EVENT_TEST(job_that_kills_its_judge_is_charged),
        EVENT_TEST(use_survives_a_restart_and_leaves_out_the_wait_for_the_device),
        EVENT_TEST(running_job_is_charged_before_its_author_gets_another_slot),
        EVENT_TEST(crowd_behind_one_address_has_four_tabs_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
