// Who may ask for which kind of job, and for how many.
#include "tests/server/events.h"

static struct reply ask(const char *who, const char *kind, const char *members)
{
    return call(who, "POST", "/submissions", text("{'kind':'%s','source':'x',%s}", kind, members));
}

static void assert_takes_only_plain_kinds(const char *who, const char *members)
{
    const char *const refused[] = {"analyse", "inspect", "profile", "check", "play"};
    for (size_t i = 0; i < ARRAY_COUNT(refused); i++) {
        assert_refused(ask(who, refused[i], members), 403, refused[i]);
    }
    assert_refused(ask(who, "run", text("%s,'sizes':{'N':25000000}", members)), 403,
                   "only the examples");
    const char *const taken[] = {"submit", "run"};
    for (size_t i = 0; i < ARRAY_COUNT(taken); i++) {
        assert_int_equal(ask(who, taken[i], members).status, 202);
    }
}

static void entrant_gets_no_time_and_no_hidden_case_without_an_attempt(NO_STATE)
{
    make_contest("'access':'public'");
    enter(ADA);
    site_set_clock(START_MS);
    const char *in_contest = "'contest':1,'problem':'" SECRET "'";
    assert_takes_only_plain_kinds(ADA, in_contest);
    assert_refused(ask(ADA, "check", "'problem':'" SECRET "'"), 403, "not open for practice");
    await(ADA, submit_entry(ADA, "x"));
    assert_at(await(ADA, "/submissions/2"), "kind", "run");
    assert_refused(call(ADA, "POST", "/comparisons", "{'contest':1,'before':1,'after':2}"), 400,
                   "practice runs");
    expect(202, ADA, "POST", "/comparisons", "{'contest':1,'before':1,'after':3}");
    assert_int_equal(ask(OLGA, "check", "'problem':'" SECRET "'").status, 202);
}

static void nor_does_a_candidate(NO_STATE)
{
    make_screen("'warm_up':'vector-add'");
    const char *candidate = invite(1, "Grace");
    assert_takes_only_plain_kinds(candidate, "'problem':'vector-add'");
    expect(200, candidate, "POST", "/candidate/start", NULL);
    assert_takes_only_plain_kinds(candidate, "'problem':'" SECRET "'");
}

static void person_has_two_slow_jobs_at_most(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *problem = "'problem':'vector-add'";
    solve(ada, "");
    submit_held(ada);
    const char *profile = text("/submissions/%s", at(ask(ada, "profile", problem), "id"));
    expect(202, ada, "POST", "/comparisons", "{'before':1,'after':1}");
    assert_refused(ask(ada, "check", problem), 429, "2 unfinished");
    assert_refused(call(ada, "POST", "/comparisons", "{'before':1,'after':1}"), 429,
                   "2 unfinished");
    assert_int_equal(ask(ada, "submit", problem).status, 202);
    assert_int_equal(ask(sign_up("bob"), "check", problem).status, 202);
    expect(204, ada, "POST", text("%s/cancel", profile), NULL);
    assert_int_equal(ask(ada, "check", problem).status, 202);
    site_open_gate();
}

static void slow_jobs_have_a_rate_of_their_own(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *problem = "'problem':'vector-add'";
    for (int i = 0; i < 120; i++) {
        await(ada, submit_with(ada, "'kind':'check','problem':'vector-add'", "x"));
    }
    assert_refused(ask(ada, "profile", problem), 429, "try again in 30 s");
    assert_int_equal(ask(ada, "inspect", problem).status, 202);
    site_set_clock(30000);
    assert_int_equal(ask(ada, "profile", problem).status, 202);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EVENT_TEST(entrant_gets_no_time_and_no_hidden_case_without_an_attempt),
        EVENT_TEST(nor_does_a_candidate),
        SITE_TEST(person_has_two_slow_jobs_at_most),
        SITE_TEST(slow_jobs_have_a_rate_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
