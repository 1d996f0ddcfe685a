// A verdict is followed up when a judge is idle, and its result gains what is found.
#include <signal.h>

#include "base/file.h"
#include "tests/server/events.h"

#define WRONG "'result':{'verdict':'wrong_answer','seed':7,'failure':{'case':'N=9','round':3}}"
#define FOUND "'result':{'cause':{'kind':'race','text':'Why.','line':4}}"
#define REJECTED "{" WRONG ",'examined':{" FOUND "}}"

static int examining_setup(void **state)
{
    int status = event_setup(state);
    site_stop(SIGTERM);
    site_write("examinations", "");
    site_start();
    return status;
}

static int open_until_examined(const char *who, const char *submission)
{
    return send_raw(
        text("GET /api/v1%s/events?examined=1 HTTP/1.0\r\n%s\r\n\r\n", submission, who));
}

static struct reply await_examination(const char *who, const char *submission)
{
    AUTO_CLOSE int events = open_until_examined(who, submission);
    read_until(events, "event: done");
    return get(who, submission);
}

static void cause_follows_the_verdict_and_outlasts_a_restart(NO_STATE)
{
    const char *submission = submit(ADA, "{" WRONG ",'examined':{'hold':true," FOUND "}}");
    struct reply judged = await(ADA, submission);
    assert_at(judged, "examining", "true");
    assert_at(judged, "result.cause", "absent");
    AUTO_CLOSE int events = open_until_examined(ADA, submission);
    site_open_gate();
    assert_contains(read_until(events, "Why."), "event: done");
    assert_contains(site_read("jobs"), "\"failure\":{\"case\":\"N=9\",\"round\":3}");
    assert_contains(site_read("jobs"), "\"repairs\":true");
    site_stop(SIGTERM);
    site_start();
    struct reply stored = get(ADA, submission);
    assert_at(stored, "result.cause.line", "4");
    assert_at(stored, "verdict", "wrong_answer");
    assert_at(stored, "examining", "absent");
}

static void real_job_goes_first_and_the_examination_starts_again(NO_STATE)
{
    const char *first = submit(ADA, "{" WRONG ",'examined':{'hold':true," FOUND "}}");
    await(ADA, first);
    const char *second = submit(BOB, "{'result':{'verdict':'compile_error'}}");
    assert_at(await(BOB, second), "examining", "absent");
    assert_at(get(ADA, first), "examining", "true");
    site_open_gate();
    assert_at(await_examination(ADA, first), "result.cause.kind", "race");
}

static void warning_is_for_the_author_and_changes_no_rank(NO_STATE)
{
    const char *submission =
        submit(ADA, "{'result':{'seed':7},'examined':{'result':{'verdict':'wrong_answer',"
                    "'warning':{'kind':'race','text':'Mind.'}}}}");
    struct reply examined = await_examination(ADA, submission);
    assert_at(examined, "result.warning.text", "Mind.");
    assert_at(examined, "result.verdict", "accepted");
    assert_at(examined, "ranked", "true");
    assert_at(get(BOB, submission), "result.warning", "absent");
    assert_refused(
        call(ADA, "POST", "/submissions", "{'kind':'examine','problem':'vector-add','source':'x'}"),
        400, "kind");
}

static void entries_are_examined_only_where_the_organiser_chose(NO_STATE)
{
    assert_at(make_contest("'team_size':1"), "causes", "false");
    enter(ADA);
    site_set_clock(START_MS);
    assert_at(await_examination(ADA, submit_entry(ADA, REJECTED)), "result.cause", "absent");
    assert_null(strstr(site_read("jobs"), "\"kind\":\"examine\""));
    expect(200, OLGA, "PATCH", "/contests/1", "{'causes':true}");
    assert_at(await_examination(ADA, submit_entry(ADA, REJECTED)), "result.cause.text", "Why.");
    // A repair would tell an entrant how code that was never an attempt does on hidden cases.
    assert_null(strstr(site_read("jobs"), "\"repairs\":true"));
}

#define EXAMINING_TEST(test) cmocka_unit_test_setup_teardown(test, examining_setup, site_teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        EXAMINING_TEST(cause_follows_the_verdict_and_outlasts_a_restart),
        EXAMINING_TEST(real_job_goes_first_and_the_examination_starts_again),
        EXAMINING_TEST(warning_is_for_the_author_and_changes_no_rank),
        EXAMINING_TEST(entries_are_examined_only_where_the_organiser_chose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
