#include <signal.h>

#include "tests/server/events.h"

#define DRAFT "/candidate/drafts/" SECRET
#define PROBLEM "'problem':'" SECRET "'"

static const char *start_cleo(void)
{
    make_screen("'staff':['rita']");
    const char *cleo = invite(1, "Cleo Quist <cleo@example.org>");
    expect(200, cleo, "POST", "/candidate/start", NULL);
    return cleo;
}

static void pasted_names_become_links(NO_STATE)
{
    make_screen("'blind':false");
    const char *const lists[] = {
        "Ada L <a@x.org>\\nBob M\\n",
        "\\ufeffAda L,a@x.org\\r\\n,\\r\\n\\\"Bob M\\\",\\r\\n",
        "Spring hires\\n\\nE-mail\\tFirst name\\tLast "
        "name\\tTeam\\na@x.org\\tAda\\tL\\tGPU\\n\\tBob\\tM\\tGPU",
        "sep=;\\rName;Email\\r Ada\\u00a0L ;a@x.org\\rBob  M;",
    };
    for (size_t i = 0; i < ARRAY_COUNT(lists); i++) {
        struct reply reply = expect(201, OLGA, "POST", "/screens/1/candidates",
                                    text("{'names':'%s','duplicates':true}", lists[i]));
        assert_string_equal(each(reply, "links", "name"), "Ada L Bob M");
        assert_string_equal(each(reply, "links", "email"), "a@x.org absent");
    }
    assert_refused(call(OLGA, "POST", "/screens/1/candidates", "{'names':'a\\n\\\"b'}"), 400,
                   "line 2");
    assert_refused(
        call(OLGA, "POST", "/screens/1/candidates", text("{'names':'%s'}", repeated("a\\n", 501))),
        413, "500 rows");
    assert_at(get(OLGA, "/screens/1"), "entrant_count", "8");
}

static void opening_and_warming_up_never_start_the_clock(NO_STATE)
{
    make_screen("'warm_up':'vector-add','link_days':1");
    const char *cleo = invite(1, "Cleo");
    const char *late = invite(1, "Late");
    assert_at(get(cleo, "/candidate"), "problems", "absent");
    assert_at(await(cleo, submit(cleo, "x")), "ranked", "false");
    expect(404, cleo, "GET", "/problems/" SECRET, NULL);
    expect(409, cleo, "POST", "/submissions", "{" PROBLEM ",'source':'x'}");
    assert_string_equal(each(get(OLGA, "/screens/1/candidates"), "candidates", "state"),
                        "opened invited");
    site_set_clock(DAY_MS - 1);
    expect(200, cleo, "POST", "/candidate/start", NULL);
    site_set_clock(DAY_MS);
    assert_refused(call(late, "POST", "/candidate/start", NULL), 409, "expired");
    assert_at(expect(200, cleo, "POST", "/candidate/start", NULL), "ends_ms",
              moment(DAY_MS - 1 + DURATION_MS));
    get(cleo, "/problems/" SECRET);
}

static void last_synced_draft_is_judged_at_expiry(NO_STATE)
{
    const char *cleo = start_cleo();
    site_set_clock(DURATION_MS - 1);
    expect(200, cleo, "PUT", DRAFT, "{'source':'last','revision':0}");
    site_set_clock(DURATION_MS);
    assert_refused(call(cleo, "PUT", DRAFT, "{'source':'late','revision':1}"), 409, "has ended");
    expect(409, cleo, "POST", "/submissions", "{" PROBLEM ",'source':'late'}");
    expect(404, cleo, "GET", "/problems/" SECRET, NULL);
    site_set_clock(DURATION_MS + 1000);
    drain();
    struct reply report = get(RITA, "/candidates/1");
    assert_at(report, "candidate.finished_ms", moment(DURATION_MS));
    assert_at(report, "candidate.score", "100");
    assert_string_equal(each(report, "attempts", "automatic"), "true");
    assert_at(get(RITA, "/submissions/1"), "source", "last");

    expect(204, OLGA, "PATCH", "/candidates/1", "{'extra_ms':60000}");
    assert_at(get(cleo, "/candidate"), "drafts.0.source", "last");
    assert_at(expect(200, cleo, "POST", "/candidate/finish", NULL), "state", "finished");
    assert_refused(call(OLGA, "PATCH", "/candidates/1", "{'extra_ms':120000}"), 409, "back in");
    assert_at(get(cleo, "/candidate"), "state", "finished");
    assert_string_equal(each(get(RITA, "/candidates/1"), "attempts", "id"), "1");
}

static void time_without_a_judge_is_credited(NO_STATE)
{
    const char *cleo = start_cleo();
    site_set_clock(10 * MINUTE_MS);
    assert_at(get(cleo, "/candidate"), "credited_ms", "0");
    site_stop(SIGKILL);
    site_set_clock(10 * MINUTE_MS + 2 * HOUR_MS);
    site_start();
    assert_at(get(cleo, "/candidate"), "ends_ms", moment(DURATION_MS + 2 * HOUR_MS));

    site_write("broken", "");
    submit_with(cleo, PROBLEM, "{'faults':1,'fault':'death'}");
    while (strcmp(at(get(cleo, "/candidate"), "judge_up"), "true") == 0) {
    }
    site_set_clock(10 * MINUTE_MS + 5 * HOUR_MS);
    struct reply sitting = get(cleo, "/candidate");
    assert_at(sitting, "state", "running");
    assert_at(sitting, "ends_ms", moment(DURATION_MS + 5 * HOUR_MS));
}

static void judge_on_another_device_stops_the_clock(NO_STATE)
{
    const char *cleo = start_cleo();
    site_stop(SIGTERM);
    site_write("emulator", "");
    site_start();
    site_set_clock(2 * HOUR_MS);
    struct reply sitting = get(cleo, "/candidate");
    assert_at(sitting, "judge_up", "false");
    assert_at(sitting, "ends_ms", moment(DURATION_MS + 2 * HOUR_MS));
}

static void drafts_survive_retries_and_a_second_device(NO_STATE)
{
    const char *cleo = start_cleo();
    const char *first =
        "{'source':'a','revision':0,'edits':[{'at_ms':1,'from':0,'to':9,'text':'a','paste':true}]}";
    assert_at(expect(200, cleo, "PUT", DRAFT, first), "revision", "1");
    assert_at(expect(200, cleo, "PUT", DRAFT, first), "revision", "1");
    assert_refused(call(cleo, "PUT", DRAFT, "{'source':'b','revision':0}"), 409, "revision 1");
    expect(200, cleo, "PUT", DRAFT, "{'source':'b','revision':1}");
    assert_refused(call(cleo, "PUT", DRAFT, "{'source':'c','revision':2,'edits':[{}]}"), 400,
                   "in an edit");
    struct reply playback = get(RITA, "/candidates/1/playback");
    assert_string_equal(each(playback, "batches", "edits.0.paste"), "true absent");
    assert_string_equal(each(playback, "batches", "source"), "absent b");
    assert_at(get(RITA, "/candidates/1"), "candidate.pastes", "1");

    const char *renewed =
        link_header(expect(201, OLGA, "POST", "/candidates/1/link", NULL), "path");
    expect(401, cleo, "GET", "/candidate", NULL);
    assert_at(get(renewed, "/candidate"), "drafts.0.source", "b");
    expect(204, OLGA, "DELETE", "/candidates/1/link", NULL);
    expect(401, renewed, "GET", "/candidate", NULL);
}

static void full_record_still_saves_drafts(NO_STATE)
{
    const char *cleo = start_cleo();
    const char *large = repeated("x", 250000);
    for (int i = 0; i < 35; i++) {
        expect(200, cleo, "PUT", DRAFT, text("{'source':'%d%s','revision':%d}", i, large, i));
    }
    assert_at(get(cleo, "/candidate"), "drafts.0.revision", "35");
    assert_at(get(RITA, "/candidates/1/playback"), "truncated", "true");
}

static struct reply give(const char *json)
{
    return call(OLGA, "PATCH", "/candidates/1", json);
}

static void more_time_counts_from_now_and_adds_up(NO_STATE)
{
    const char *cleo = start_cleo();
    assert_int_equal(give("{'more_ms':60000}").status, 204);
    assert_int_equal(give("{'more_ms':60000}").status, 204);
    assert_at(get(cleo, "/candidate"), "ends_ms", moment(DURATION_MS + 2 * MINUTE_MS));
    site_set_clock(DURATION_MS + MINUTE_MS);
    assert_refused(give("{'extra_ms':0}"), 409, "end at once");

    site_set_clock(DAY_MS);
    assert_refused(give("{'extra_ms':600000}"), 409, "back in");
    assert_refused(give("{'resume':true}"), 409, "ran out");
    assert_int_equal(give("{'more_ms':600000}").status, 204);
    struct reply sitting = get(cleo, "/candidate");
    assert_at(sitting, "state", "running");
    assert_at(sitting, "ends_ms", moment(DAY_MS + 10 * MINUTE_MS));
    assert_at(sitting, "extra_ms", "720000");
    expect(204, OLGA, "DELETE", "/candidates/1/link", NULL);
    assert_refused(give("{'more_ms':1}"), 409, "revoked");
}

static void accidental_finish_is_undone_with_the_time_that_was_left(NO_STATE)
{
    const char *cleo = start_cleo();
    assert_refused(give("{'resume':true}"), 409, "not finished");
    site_set_clock(10 * MINUTE_MS);
    expect(200, cleo, "POST", "/candidate/finish", NULL);
    site_set_clock(DAY_MS);
    assert_int_equal(give("{'resume':true}").status, 204);
    assert_at(get(cleo, "/candidate"), "ends_ms", moment(DAY_MS + DURATION_MS - 10 * MINUTE_MS));
    expect(200, cleo, "PUT", DRAFT, "{'source':'again','revision':0}");
}

static void name_is_hidden_from_the_public_and_the_blind(NO_STATE)
{
    const char *cleo = start_cleo();
    const char *copier = invite(1, "Quist Junior");
    expect(200, copier, "POST", "/candidate/start", NULL);
    const char *code = repeated("a[i] = b[i] + 1;", 9);
    await(cleo, submit_with(cleo, PROBLEM, code));
    await(copier, submit_with(copier, PROBLEM, code));
    expect(200, OLGA, "PATCH", "/screens/1", "{'blind':true}");
    const char *const paths[] = {"/screens/1/candidates", "/screens/1/export",
                                 "/screens/1/similarity", "/candidates/1"};
    for (size_t i = 0; i < ARRAY_COUNT(paths); i++) {
        assert_contains(get(OLGA, paths[i]).body, "Quist");
        assert_null(strcasestr(get(OLGA, text("%s?blind=1", paths[i])).body, "cleo"));
        assert_null(strcasestr(get(RITA, text("%s?blind=0", paths[i])).body, "cleo"));
    }
    assert_at(get(RITA, "/submissions/1/similarity?with=2"), "share", "1");
    assert_at(get(RITA, "/submissions/1"), "user", "Candidate 1");
    assert_at(get(OLGA, "/screens/1/audit"), "entries.0.action", "viewed a submission");
    expect(404, NULL, "GET", "/users/Candidate%201", NULL);
    assert_at(get(NULL, "/ranking"), "total", "0");
    assert_at(get(as("root"), "/admin/users?search=Candidate"), "total", "0");
}

static void erasure_and_retention_leave_nothing_on_disk(NO_STATE)
{
    const char *cleo = start_cleo();
    await(cleo, submit_with(cleo, PROBLEM, "Quist wrote this"));
    expect(200, cleo, "PUT", DRAFT, "{'source':'Quist drafted this','revision':0}");
    expect(201, RITA, "POST", "/candidates/1/notes", "{'text':'Quist is good'}");
    invite(1, "Zebedee");
    assert_true(is_on_disk("Quist"));
    expect(204, OLGA, "DELETE", "/candidates/1", NULL);
    assert_false(is_on_disk("Quist"));
    expect(401, cleo, "GET", "/candidate", NULL);

    site_set_clock((14 + 180) * DAY_MS - MINUTE_MS);
    assert_at(get(OLGA, "/candidates/2"), "candidate.state", "expired");
    site_set_clock((14 + 180) * DAY_MS);
    expect(404, OLGA, "GET", "/candidates/2", NULL);
    assert_false(is_on_disk("Zebedee"));
}

static void warm_up_cannot_be_a_scored_problem(NO_STATE)
{
    make_screen("'warm_up':'vector-add'");
    const char *cause = "vector-add cannot be both";
    assert_refused(call(OLGA, "PATCH", "/screens/1", "{'problems':['vector-add']}"), 400, cause);
    expect(200, OLGA, "PATCH", "/screens/1", "{'problems':['vector-add'],'warm_up':''}");
    assert_refused(call(OLGA, "PATCH", "/screens/1", "{'warm_up':'vector-add'}"), 400, cause);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EVENT_TEST(pasted_names_become_links),
        EVENT_TEST(opening_and_warming_up_never_start_the_clock),
        EVENT_TEST(warm_up_cannot_be_a_scored_problem),
        EVENT_TEST(last_synced_draft_is_judged_at_expiry),
        EVENT_TEST(time_without_a_judge_is_credited),
        EVENT_TEST(judge_on_another_device_stops_the_clock),
        EVENT_TEST(drafts_survive_retries_and_a_second_device),
        EVENT_TEST(full_record_still_saves_drafts),
        EVENT_TEST(more_time_counts_from_now_and_adds_up),
        EVENT_TEST(accidental_finish_is_undone_with_the_time_that_was_left),
        EVENT_TEST(name_is_hidden_from_the_public_and_the_blind),
        EVENT_TEST(erasure_and_retention_leave_nothing_on_disk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
