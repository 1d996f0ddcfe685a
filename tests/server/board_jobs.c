// The site's own jobs, baselines and confirmations, and people's comparisons.
#include <signal.h>

#include "tests/server/harness.h"

#define BOARD "/problems/vector-add/leaderboard"
#define SUM_BOARD "/problems/sum/leaderboard"
#define CUB "{\"result\":{\"time_us\":20,\"baseline\":{\"name\":\"CUB\",\"version\":\"3.0\"}}}"
#define UPKEEP_TEST(test)                                                                          \
    cmocka_unit_test_setup_teardown(test, board_scheduler_setup, site_teardown)

static const char *admin;
static const char *ada;
static const char *bob;

static int board_scheduler_setup(void **state)
{
    folder_setup(state);
    site_write("board-jobs", "");
    site_start();
    admin = sign_up_admin();
    ada = sign_up("ada");
    bob = sign_up("bob");
    return 0;
}

// The first answer may come in the turn that queues the next job.
static void await_queue(const char *total)
{
    for (int seen = 0; seen < 2;) {
        seen = strcmp(at(get(admin, "/admin/queue"), "total"), total) == 0 ? seen + 1 : 0;
    }
}

static void await_held(void)
{
    while (strcmp(at(get(admin, "/admin/queue"), "submissions.0.status"), "running") != 0) {
    }
}

static int jobs_of(const char *kind)
{
    int count = 0;
    const char *mark = text("\"kind\":\"%s\"", kind);
    for (const char *job = site_read("jobs"); (job = strstr(job, mark)); job++) {
        count++;
    }
    return count;
}

// `again` has the members of what a comparison finds.
static const char *enter_only(const char *who, double time_us, const char *again)
{
    const char *path = submit(who, text("{'result':{'time_us':%g},'again':{%s}}", time_us, again));
    await(who, path);
    return path;
}

static const char *enter(const char *who, double time_us, const char *again)
{
    const char *path = enter_only(who, time_us, again);
    await_queue("0");
    return path;
}

static const char *board(const char *key)
{
    return each(get(NULL, BOARD), "entries", key);
}

static const char *enter_sum(const char *who, double time_us)
{
    const char *path =
        submit_with(who, "'problem':'sum'", text("{'result':{'time_us':%g}}", time_us));
    await(who, path);
    await_queue("0");
    return path;
}

static void baseline_is_measured_once_and_takes_no_rank(NO_STATE)
{
    site_write("baseline", CUB);
    enter(ada, 10, "");
    assert_int_equal(jobs_of("baseline"), 0);
    const char *entry = enter_sum(ada, 30);
    enter_sum(bob, 15);
    site_stop(SIGTERM);
    site_start();
    await_queue("0");
    assert_int_equal(jobs_of("baseline"), 1);
    struct reply shown = get(NULL, SUM_BOARD);
    assert_at(shown, "baseline",
              "{\"name\":\"CUB\",\"version\":\"3.0\",\"time_us\":20,\"ahead\":1}");
    assert_string_equal(each(shown, "entries", "rank"), "1 2");
    assert_at(get(NULL, entry), "standing.baseline.time_us", "20");
    assert_string_equal(each(get(NULL, "/ranking"), "entries", "points"), "175 100");
}

static void failed_baseline_is_tried_again_later_or_after_a_restart(NO_STATE)
{
    site_write("baseline", "{\"result\":{\"verdict\":\"unsupported\"}}");
    enter_sum(ada, 30);
    enter_sum(ada, 20);
    assert_int_equal(jobs_of("baseline"), 1);
    site_write("baseline", "{\"result\":{\"toolchain\":\"12.4\",\"baseline\":{\"name\":\"CUB\"}}}");
    site_set_clock(60000);
    await_queue("0");
    site_set_clock(179000);
    await_queue("0");
    assert_int_equal(jobs_of("baseline"), 2);
    assert_at(get(NULL, SUM_BOARD), "baseline", "absent");
    site_write("baseline", CUB);
    site_stop(SIGTERM);
    site_start();
    await_queue("0");
    assert_at(get(NULL, SUM_BOARD), "baseline.name", "CUB");
}

// A judge says so with a judge_error, whatever time it saw.
static void baseline_whose_time_is_not_believed_is_not_shown(NO_STATE)
{
    site_write("baseline", requoted("{'result':{'verdict':'judge_error','time_us':1,"
                                    "'baseline':{'name':'CUB','version':'3.0'}}}"));
    enter_sum(ada, 30);
    assert_at(get(NULL, SUM_BOARD), "baseline", "absent");
    site_write("baseline", CUB);
    site_set_clock(60000);
    await_queue("0");
    assert_at(get(NULL, SUM_BOARD), "baseline.time_us", "20");
}

static void lucky_time_gives_way_to_the_second_measurement_even_across_a_crash(NO_STATE)
{
    enter(ada, 100, "");
    assert_int_equal(jobs_of("compare"), 0);
    const char *lucky = enter_only(bob, 95, "'time_us':102,'hold':true");
    assert_at(get(bob, lucky), "standing.confirming", "true");
    assert_string_equal(board("confirming"), "true true");
    await_held();
    site_stop(SIGKILL);
    site_start();
    site_open_gate();
    await_queue("0");
    assert_string_equal(board("user"), "ada bob");
    assert_string_equal(board("time_us"), "100 102");
    assert_string_equal(board("confirming"), "absent absent");
    assert_string_equal(board("noise"), "0.001 0.001");
    assert_at(get(bob, lucky), "time_us", "95");
    assert_at(get(bob, lucky), "standing.confirmed_us", "102");
    assert_string_equal(each(get(NULL, "/problems/vector-add/statistics"), "records", "user"),
                        "ada");
}

static void resubmission_must_beat_its_authors_confirmed_entry(NO_STATE)
{
    enter(ada, 100, "");
    enter(bob, 102, "");
    assert_at(get(bob, enter(bob, 101.7, "'time_us':90")), "standing.inside_noise", "true");
    assert_int_equal(jobs_of("compare"), 1);
    const char *lucky = enter(bob, 99, "'time_us':101.8");
    assert_int_equal(jobs_of("compare"), 2);
    assert_string_equal(board("time_us"), "100 102");
    assert_at(get(bob, lucky), "standing.rank", "2");
    enter(bob, 97, "'time_us':98");
    assert_int_equal(jobs_of("compare"), 4);
    assert_string_equal(board("time_us"), "98 100");
    enter(ada, 50, "");
    assert_int_equal(jobs_of("compare"), 5);
}

static void measured_noise_widens_a_tie_up_to_a_ceiling(NO_STATE)
{
    enter(ada, 100, "");
    enter(bob, 102, "'noise':0.02");
    enter(sign_up("cy"), 104, "'noise':0.5");
    assert_string_equal(board("rank"), "1 1 3");
}

static void only_the_top_is_measured_and_whoever_rises_into_it(NO_STATE)
{
    const char *leader = enter(ada, 10, "");
    enter(bob, 20, "");
    enter(sign_up("cy"), 30, "");
    enter(sign_up("di"), 40, "'time_us':44");
    assert_int_equal(jobs_of("compare"), 2);
    assert_string_equal(board("confirming"), "absent absent absent absent");
    expect(204, admin, "PUT", text("/admin%s/disqualification", leader), "{'reason':'copied'}");
    await_queue("0");
    assert_string_equal(board("time_us"), "20 30 44");
    expect(204, admin, "DELETE", text("/admin%s/disqualification", leader), NULL);
    await_queue("0");
    assert_string_equal(board("noise"), "0.001 0.001 0.001 0.001");
}

static void comparison_with_a_deleted_entry_is_thrown_away(NO_STATE)
{
    enter(ada, 100, "'time_us':120");
    enter_only(bob, 95, "'hold':true");
    await_held();
    expect(204, bob, "DELETE", "/account", "{'password':'" PASSWORD "'}");
    site_open_gate();
    await_queue("0");
    assert_string_equal(board("time_us"), "100");
    assert_string_equal(board("confirming"), "absent");
}

static void entry_that_fails_twice_is_taken_off_but_not_for_our_faults(NO_STATE)
{
    enter(ada, 100, "");
    const char *racy = enter(bob, 110, "'verdict':'wrong_answer'");
    assert_int_equal(jobs_of("compare"), 2);
    assert_contains(at(get(bob, racy), "disqualified_reason"), "twice");
    enter(bob, 120, "'verdict':'memory_limit'");
    assert_int_equal(jobs_of("compare"), 3);
    assert_string_equal(board("confirming"), "true true");
}

static void first_source_cannot_hold_up_a_comparison_or_get_others_struck(NO_STATE)
{
    enter(ada, 100, "");
    enter(bob, 50, "'time_us':0");
    assert_string_equal(board("user"), "bob ada");
    for (int minutes = 1; minutes <= 2; minutes++) {
        site_set_clock(minutes * 60000);
        await_queue("0");
    }
    assert_string_equal(board("user"), "ada");
}

static void site_jobs_are_nobodys_and_wait_behind_everybodys(NO_STATE)
{
    enter(ada, 100, "");
    const char *held = submit(bob, "{'hold':true,'result':{'time_us':95},'again':{'hold':true}}");
    const char *later = submit_with(ada, "'kind':'play'", "code");
    site_open_gate();
    await(bob, held);
    await(ada, later);
    await_held();
    assert_at(get(admin, "/admin/queue"), "submissions.0.kind", "compare");
    const char *job = text("/submissions/%s", at(get(admin, "/admin/queue"), "submissions.0.id"));
    const char *readers[] = {NULL, ada, bob, admin};
    for (size_t i = 0; i < 4; i++) {
        expect(404, readers[i], "GET", job, NULL);
    }
    assert_string_equal(each(get(bob, "/submissions"), "submissions", "kind"), "submit");
    assert_null(strstr(get(bob, "/account/export").body, "compare"));
    assert_string_equal(each(get(admin, "/admin/users?search=b"), "users", "submissions"), "1");
    assert_at(get(admin, "/admin/users"), "total", "3");
    expect(404, NULL, "GET", "/users/(site)", NULL);
    site_open_gate();
    await_queue("0");
    assert_contains(call_with((struct call){"GET", "/metrics", .at_root = true}).body,
                    "verdicts_total{verdict=\"accepted\"} 3\n");
}

static void person_compares_two_of_their_own_accepted_attempts(NO_STATE)
{
    enter(ada, 100, "");
    enter(ada, 90, "'time_us':98");
    solve(ada, "'verdict':'wrong_answer'");
    await(ada, submit_with(ada, "'problem':'relu'", "code"));
    await(bob, submit_with(bob, "'problem':'vector-add','kind':'run'", "code"));
    for (int after = 3; after <= 6; after++) {
        assert_refused(call(ada, "POST", "/comparisons", text("{'before':1,'after':%d}", after)),
                       400, "your own accepted");
    }
    expect(400, admin, "POST", "/comparisons", "{'before':1,'after':2}");
    assert_refused(call(ada, "POST", "/comparisons", "{'before':1}"), 400, "\"after\"");
    expect(202, ada, "POST", "/comparisons", "{'before':1,'after':2}");
    struct reply done = await(ada, "/submissions/6");
    assert_at(done, "options.attempts", "[1,2]");
    assert_string_equal(each(done, "result.comparison.entries", "ratio"), "1 0.98");
    assert_at(done, "ranked", "false");
    expect(404, bob, "GET", "/submissions/6", NULL);
    assert_string_equal(board("time_us"), "90");
    assert_at(get(ada, "/submissions?kind=compare"), "submissions.0.title", "Vector addition");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UPKEEP_TEST(baseline_is_measured_once_and_takes_no_rank),
        UPKEEP_TEST(failed_baseline_is_tried_again_later_or_after_a_restart),
        UPKEEP_TEST(baseline_whose_time_is_not_believed_is_not_shown),
        UPKEEP_TEST(lucky_time_gives_way_to_the_second_measurement_even_across_a_crash),
        UPKEEP_TEST(resubmission_must_beat_its_authors_confirmed_entry),
        UPKEEP_TEST(measured_noise_widens_a_tie_up_to_a_ceiling),
        UPKEEP_TEST(only_the_top_is_measured_and_whoever_rises_into_it),
        UPKEEP_TEST(comparison_with_a_deleted_entry_is_thrown_away),
        UPKEEP_TEST(entry_that_fails_twice_is_taken_off_but_not_for_our_faults),
        UPKEEP_TEST(first_source_cannot_hold_up_a_comparison_or_get_others_struck),
        UPKEEP_TEST(site_jobs_are_nobodys_and_wait_behind_everybodys),
        UPKEEP_TEST(person_compares_two_of_their_own_accepted_attempts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
