// Runs, the playground, history, standings and published solutions.
#include "base/file.h"
#include "tests/server/harness.h"

#define SOLUTIONS "/problems/vector-add/solutions"

static void run_carries_its_sizes_and_is_never_ranked(NO_STATE)
{
    const char *ada = sign_up("ada");
    struct reply run = await(
        ada, submit_with(ada, "'kind':'run','problem':'vector-add','sizes':{'N':77}", "code"));
    assert_contains(site_read("jobs"),
                    "\"sizes\":{\"N\":77},\"type\":\"job\",\"id\":1,\"kind\":\"run\"");
    assert_at(run, "options.sizes.N", "77");
    assert_at(run, "verdict", "accepted");
    assert_at(run, "ranked", "false");
    assert_at(run, "standing", "absent");
}

static void analysis_reaches_the_judge_and_is_never_ranked(NO_STATE)
{
    const char *ada = sign_up("ada");
    struct reply done =
        await(ada, submit_with(ada, "'kind':'analyse','problem':'vector-add'", "code"));
    assert_contains(site_read("jobs"), "\"kind\":\"analyse\"");
    assert_at(done, "kind", "analyse");
    assert_at(done, "ranked", "false");
}

static void play_streams_its_output_from_the_start_of_each_attempt(NO_STATE)
{
    const char *ada = sign_up("ada");
    submit(ada, "{'hold':true}");
    const char *play = submit_with(ada, "'kind':'play','arguments':['-n'],'debug':true,'id':9",
                                   "{'output':['é\\n\\nevent: done','b'],'hold':true,'faults':1}");
    AUTO_CLOSE int early = open_events(ada, play);
    read_until(early, "queued");
    for (int attempt = 0; attempt < 2; attempt++) {
        site_open_gate();
        assert_contains(read_until(early, "checking"),
                        "event: output\ndata: {\"offset\":0,\"text\":\"é\\n\\nevent: done\"}\n\n"
                        "event: output\ndata: {\"offset\":15,\"text\":\"b\"}\n\n");
    }
    AUTO_CLOSE int late = open_events(ada, play);
    read_until(late, "{\"offset\":0,\"text\":\"é\\n\\nevent: doneb\"}");
    assert_at(get(ada, play), "output", "é\n\nevent: doneb");
    assert_contains(site_read("jobs"),
                    "{\"arguments\":[\"-n\"],\"debug\":true,\"type\":\"job\",\"id\":2,");
}

static void cancel_ends_a_waiting_or_running_job(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *running = submit(ada, "{'hold':true,'faults':1,'fault':'death'}");
    const char *waiting = submit(ada, "unwanted");
    const char *next = submit(ada, "code");
    assert_at(get(ada, next), "queue_position", "2");
    expect(204, ada, "POST", text("%s/cancel", waiting), NULL);
    assert_at(get(ada, waiting), "verdict", "cancelled");
    assert_at(get(ada, next), "queue_position", "1");
    expect(204, ada, "POST", text("%s/cancel", running), NULL);
    assert_at(await(ada, running), "verdict", "cancelled");
    await(ada, next);
    expect(204, ada, "POST", text("%s/cancel", next), NULL);
    assert_at(get(ada, next), "verdict", "accepted");
    assert_null(strstr(site_read("jobs"), "unwanted"));
}

static void history_is_filtered_and_paged(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *bob = sign_up("bob");
    submit(ada, "1");
    submit(bob, "2");
    submit_with(ada, "'problem':'sum'", "3");
    submit_with(ada, "'kind':'play'", "4");
    struct reply first = get(ada, "/submissions?limit=2");
    assert_string_equal(each(first, "submissions", "id"), "4 3");
    struct reply rest = get(ada, text("/submissions?limit=1&before=%s", at(first, "next_before")));
    assert_string_equal(each(rest, "submissions", "id"), "1");
    assert_at(rest, "next_before", "absent");
    assert_string_equal(each(get(ada, "/submissions?problem=sum"), "submissions", "id"), "3");
    assert_string_equal(each(get(ada, "/submissions?kind=submit"), "submissions", "id"), "3 1");
    expect(403, ada, "GET", "/submissions?user=bob", NULL);
    assert_string_equal(each(get(sign_up_admin(), "/submissions?user=bob"), "submissions", "id"),
                        "2");
}

static void standing_and_statistics_place_a_time(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *bob = sign_up("bob");
    solve(ada, "'time_us':30");
    solve(bob, "'time_us':8");
    const char *best = solve(ada, "'time_us':12");
    const char *worse = solve(ada, "'time_us':20");
    solve(sign_up("cy"), "'time_us':8");
    solve(bob, "'time_us':5");
    assert_contains(at(get(ada, best), "standing"),
                    "\"rank\":3,\"people\":3,\"personal_best\":true,\"best_us\":12,"
                    "\"previous_best_us\":30,\"leader\":\"bob\",\"leader_us\":5}");
    assert_contains(at(get(NULL, worse), "standing"),
                    "\"rank\":3,\"people\":3,\"personal_best\":false,\"best_us\":12,"
                    "\"previous_best_us\":12,");
    struct reply statistics = get(NULL, "/problems/vector-add/statistics");
    assert_at(statistics, "times_us", "[5,8,12]");
    assert_string_equal(each(statistics, "records", "time_us"), "30 8 5");
    assert_string_equal(each(statistics, "records", "user"), "ada bob bob");
    assert_string_equal(get(NULL, "/problems/sum/statistics").body,
                        "{\"times_us\":[],\"records\":[]}");
}

static void ranking_rewards_solving_and_speed(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *bob = sign_up("bob");
    const char *cy = sign_up("cy");
    solve(ada, "'time_us':10");
    solve(ada, "'time_us':1,'problem_version':'old'");
    solve(bob, "'time_us':40");
    await(bob, submit_with(bob, "'problem':'sum'", "code"));
    solve(cy, "'backend':'emulator','device':'emulator'");
    struct reply ranking = get(cy, "/ranking");
    assert_string_equal(each(ranking, "entries", "user"), "bob ada cy");
    assert_string_equal(each(ranking, "entries", "points"), "162.5 100 50");
    assert_string_equal(each(ranking, "entries", "records"), "1 1 0");
    assert_at(ranking, "me.rank", "3");
    assert_at(ranking, "total", "3");
    struct reply profile = get(NULL, "/users/BOB");
    assert_string_equal(each(profile, "solved", "problem"), "sum vector-add");
    assert_string_equal(each(profile, "solved", "rank"), "1 2");
    assert_at(profile, "activity", "[{\"day\":\"2027-01-15\",\"submissions\":2}]");
    assert_string_equal(each(get(NULL, "/users/ada"), "solved", "time_us"), "10");
    expect(404, NULL, "GET", "/users/nobody", NULL);
}

static void published_solution_opens_to_those_who_solved_it(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *bob = sign_up("bob");
    const char *entry = solve(ada, "");
    const char *publication = text("%s/publication", entry);
    expect(409, ada, "PUT", text("%s/publication", solve(ada, "'verdict':'time_limit'")), "{}");
    expect(404, sign_up_admin(), "PUT", publication, "{}");
    expect(204, ada, "PUT", publication, "{'note':'use float4'}");
    await(bob, submit_with(bob, "'problem':'sum'", "code"));
    assert_at(get(bob, SOLUTIONS), "solutions.0.user", "ada");
    assert_null(strstr(get(bob, SOLUTIONS).body, "float4"));
    assert_at(get(bob, entry), "source", "absent");
    solve(bob, "");
    assert_at(get(bob, SOLUTIONS), "solutions.0.note", "use float4");
    assert_at(get(bob, entry), "source", "{\"result\":{}}");
    assert_null(strstr(get(bob, entry).body, "private"));
    expect(204, ada, "DELETE", publication, NULL);
    assert_at(get(bob, entry), "source", "absent");
    assert_at(get(bob, SOLUTIONS), "solutions", "[]");
}

static void share_link_keeps_a_program(NO_STATE)
{
    struct reply made = expect(201, sign_up("ada"), "POST", "/shares",
                               "{'source':'int main() {}','options':{'fast_math':true,'junk':1}}");
    struct reply share = get(NULL, text("/shares/%s", at(made, "code")));
    assert_at(share, "source", "int main() {}");
    assert_at(share, "options", "{\"fast_math\":true}");
    expect(404, NULL, "GET", "/shares/0", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(run_carries_its_sizes_and_is_never_ranked),
        SITE_TEST(analysis_reaches_the_judge_and_is_never_ranked),
        SITE_TEST(play_streams_its_output_from_the_start_of_each_attempt),
        SITE_TEST(cancel_ends_a_waiting_or_running_job),
        SITE_TEST(history_is_filtered_and_paged),
        SITE_TEST(standing_and_statistics_place_a_time),
        SITE_TEST(ranking_rewards_solving_and_speed),
        SITE_TEST(published_solution_opens_to_those_who_solved_it),
        SITE_TEST(share_link_keeps_a_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
