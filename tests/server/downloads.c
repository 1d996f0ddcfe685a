// A submission's files: who gets them, and what is kept.
#include "db/profile_reports.h"
#include "tests/server/events.h"

// "a\0\xff report" in base64.
#define PROFILED "{'result':{'attachment':'YQD/IHJlcG9ydA==','profile':{'report':{'bytes':10}}}}"

static const char *profile(const char *who)
{
    const char *submission = submit_with(who, "'kind':'profile','problem':'vector-add'", PROFILED);
    await(who, submission);
    return submission;
}

static struct reply download(const char *who, const char *submission, const char *file)
{
    return call(who, "GET", text("%s/%s", submission, file), NULL);
}

static void a_report_is_a_download_for_its_author_and_no_part_of_the_result(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *submission = profile(ada);
    struct reply read = get(ada, submission);
    assert_at(read, "result.attachment", "absent");
    assert_at(read, "result.profile.report.submission", at(read, "id"));

    struct reply report = download(ada, submission, "ncu-rep");
    assert_int_equal(report.status, 200);
    assert_memory_equal(report.body, "a\0\xff report", 10);
    assert_contains(report.headers, text("filename=\"profile-%s.ncu-rep\"", at(read, "id")));
    assert_refused(download(sign_up("bob"), submission, "ncu-rep"), 404, "not yours");
    assert_int_equal(download(NULL, submission, "ncu-rep").status, 401);
    assert_refused(download(ada, solve(ada, ""), "ncu-rep"), 404, "no report");
}

static void a_report_is_in_the_export_and_goes_with_the_account(NO_STATE)
{
    const char *admin = sign_up_admin();
    const char *ada = sign_up("ada");
    const char *submission = profile(ada);
    solve(ada, "");
    assert_string_equal(each(get(ada, "/account/export"), "submissions", "ncu_report"),
                        "YQD/IHJlcG9ydA== absent");
    assert_int_equal(download(admin, submission, "ncu-rep").status, 200);
    expect(204, ada, "DELETE", "/account", "{'password':'" PASSWORD "'}");
    assert_int_equal(download(admin, submission, "ncu-rep").status, 404);
}

static void a_persons_new_reports_push_out_only_their_own(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *bob = sign_up("bob");
    const char *his = profile(bob);
    const char *first = profile(ada);
    const char *second = profile(ada);
    for (int i = 1; i < PROFILE_REPORTS_KEPT_EACH; i++) {
        profile(ada);
    }
    assert_refused(download(ada, first, "ncu-rep"), 404, "no longer");
    assert_int_equal(download(ada, second, "ncu-rep").status, 200);
    assert_int_equal(download(bob, his, "ncu-rep").status, 200);
}

static void a_standalone_program_has_the_source_and_the_case_that_failed(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *failed =
        submit(ada, "{'result':{'verdict':'wrong_answer','failure':{'case':'N=1'}}}");
    await(ada, failed);
    struct reply program = download(ada, failed, "standalone");
    assert_contains(program.body, "check for N=1.\n");
    assert_contains(program.body, "{\"verdict\":\"wrong_answer\",");
    assert_contains(program.headers, "filename=\"vector-add-standalone.cu\"");

    const char *sized = submit_with(ada, "'kind':'run','problem':'sum','sizes':{'N':77}", "x");
    assert_contains(download(ada, sized, "standalone").body, "check for N=77.\n");
    assert_refused(download(ada, submit_with(ada, "'kind':'play'", "x"), "standalone"), 409,
                   "whole program");
}

static void a_standalone_program_is_only_for_those_who_may_read_the_source(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *bob = sign_up("bob");
    const char *hers = solve(ada, "");
    solve(bob, "");
    assert_refused(download(bob, hers, "standalone"), 404, "not yours");
    expect(204, ada, "PUT", text("%s/publication", hers), "{}");
    assert_int_equal(download(bob, hers, "standalone").status, 200);
    assert_refused(download(sign_up("eve"), hers, "standalone"), 404, "not yours");
}

static void the_reference_of_ones_own_problem_stays_with_the_organisers(NO_STATE)
{
    const char *trial = submit_with(OLGA, "'problem':'" SECRET "'", "x");
    assert_int_equal(download(OLGA, trial, "standalone").status, 200);

    make_contest("'access':'public'");
    enter(ADA);
    site_set_clock(START_MS);
    assert_refused(download(ADA, submit_entry(ADA, "x"), "standalone"), 403, "not public");

    site_set_clock(END_MS);
    drain();
    expect(200, OLGA, "POST", "/contests/1/reveal", NULL);
    expect(200, OLGA, "POST", "/contests/1/practice", NULL);
    const char *practice = submit_with(ADA, "'problem':'" SECRET "'", "x");
    assert_refused(download(ADA, practice, "standalone"), 403, "not public");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(a_report_is_a_download_for_its_author_and_no_part_of_the_result),
        SITE_TEST(a_report_is_in_the_export_and_goes_with_the_account),
        SITE_TEST(a_persons_new_reports_push_out_only_their_own),
        SITE_TEST(a_standalone_program_has_the_source_and_the_case_that_failed),
        SITE_TEST(a_standalone_program_is_only_for_those_who_may_read_the_source),
        EVENT_TEST(the_reference_of_ones_own_problem_stays_with_the_organisers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
