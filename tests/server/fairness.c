#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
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
    assert_string_equal(jobs_taken(), "1 2 5 7 6 4 3 ");
}

static void endless_entries_cost_others_one_time_limit(NO_STATE)
{
    make_contest("'access':'public'");
    enter(ADA);
    enter(BOB);
    site_set_clock(START_MS);
    for (int i = 0; i < QUEUE_MAX_JOBS_EACH; i++) {
        submit_entry(ADA, "{'hold':true,'result':{'verdict':'time_limit'}}");
    }
    const char *practice = submit(as("cy"), "101");
    submit_entry(BOB, "102");
    site_open_gate();
    await(as("cy"), practice);
    assert_memory_equal(jobs_taken(), "1 102 101 ", strlen("1 102 101 "));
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
        EVENT_TEST(endless_entries_cost_others_one_time_limit),
        EVENT_TEST(crowd_behind_one_address_has_four_tabs_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
