#include <signal.h>
#include <sys/socket.h>

#include "base/file.h"
#include "tests/server/events.h"

#define BOARD "/contests/1/scoreboard"
#define ENTRY "{'contest':1,'problem':'" SECRET "','source':'x'}"

static void start_with_ada_and_bob(const char *members)
{
    make_contest(members);
    enter(ADA);
    enter(BOB);
    site_set_clock(START_MS);
}

static void private_problem_shows_nowhere_before_the_start(NO_STATE)
{
    make_contest("'access':'public'");
    enter(ADA);
    await(OLGA, submit_with(OLGA, "'problem':'" SECRET "'", "trial"));
    site_set_clock(START_MS - 1);
    const char *const paths[] = {"/problems",
                                 "/tracks",
                                 "/ranking",
                                 "/users/olga",
                                 "/contests",
                                 "/contests/1",
                                 BOARD,
                                 "/contests/1/submissions",
                                 "/contests/1/messages",
                                 "/submissions/1",
                                 "/account/export"};
    for (size_t i = 0; i < ARRAY_COUNT(paths); i++) {
        assert_null(strstr(call(ADA, "GET", paths[i], NULL).body, SECRET));
    }
    const char *const parts[] = {"", "/leaderboard", "/statistics", "/solutions"};
    for (size_t i = 0; i < ARRAY_COUNT(parts); i++) {
        assert_refused(call(ADA, "GET", text("/problems/" SECRET "%s", parts[i]), NULL), 404,
                       "there is no problem");
    }
    assert_refused(call(ADA, "POST", "/submissions", ENTRY), 409, "not begun");
    assert_refused(call(ADA, "POST", "/submissions", "{'problem':'" SECRET "','source':'x'}"), 404,
                   "there is no problem");
    site_set_clock(START_MS);
    assert_at(get(NULL, "/problems/" SECRET), "private", "true");
    assert_at(get(NULL, "/problems/" SECRET "/leaderboard"), "total", "0");
    assert_refused(call(ADA, "POST", "/submissions", "{'problem':'" SECRET "','source':'x'}"), 403,
                   "in its contest");
}

static void receipt_time_decides_the_deadline(NO_STATE)
{
    start_with_ada_and_bob("'freeze_ms':0");
    expect(200, OLGA, "PATCH", "/entrants/2", "{'extra_ms':1000}");
    site_set_clock(END_MS - 1);
    const char *slow = submit_entry(ADA, "{'hold':true}");
    struct call keyed = {"POST", "/submissions", .headers = {ADA, "Idempotency-Key: k"},
                         .body = "{\"contest\":1,\"problem\":\"" SECRET "\",\"source\":\"x\"}"};
    assert_at(call_with(keyed), "id", "2");
    site_set_clock(END_MS);
    assert_at(call_with(keyed), "id", "2");
    assert_refused(call(ADA, "POST", "/submissions", ENTRY), 409, "has ended");
    expect(202, BOB, "POST", "/submissions", ENTRY);
    assert_refused(call(OLGA, "POST", "/contests/1/reveal", NULL), 409, "every entrant");
    site_set_clock(END_MS + 1000);
    assert_refused(call(BOB, "POST", "/submissions", ENTRY), 409, "has ended");
    site_open_gate();
    drain();
    assert_at(get(ADA, slow), "contest", "1");
    assert_string_equal(each(get(NULL, BOARD), "rows", "points"), "100 100");
    expect(200, OLGA, "PATCH", "/contests/1", text("{'ends_ms':%s}", moment(2 * END_MS)));
    expect(202, ADA, "POST", "/submissions", ENTRY);
    assert_refused(call(OLGA, "PATCH", "/contests/1", "{'scoring':'solved'}"), 409, "has begun");
}

// All that Ada can read, but for the queue's gauges.
static const char *what_ada_sees(void)
{
    const char *const paths[] = {BOARD,
                                 "/contests/1",
                                 "/contests/1/submissions?entrant=2",
                                 "/users/bob",
                                 "/ranking",
                                 "/problems",
                                 "/problems/vector-add/leaderboard",
                                 "/problems/vector-add/statistics",
                                 "/submissions/3"};
    const char *metrics = call_with((struct call){"GET", "/metrics", .at_root = true}).body;
    const char *seen = text("%.16s", strstr(metrics, "\"accepted\""));
    for (size_t i = 0; i < ARRAY_COUNT(paths); i++) {
        seen = text("%s%s", seen, call(ADA, "GET", paths[i], NULL).body);
    }
    return seen;
}

static void verdict_after_the_freeze_changes_nothing_that_others_see(NO_STATE)
{
    const char *place = "'contest':1,'problem':'vector-add'";
    start_with_ada_and_bob("'problems':['vector-add']");
    site_set_clock(FREEZE_MS - 1);
    await(ADA, submit_with(ADA, place, "{'result':{'time_us':20}}"));
    submit_with(BOB, place, "{'hold':true,'result':{'time_us':40}}");
    site_set_clock(FREEZE_MS);
    site_open_gate();
    drain();
    AUTO_CLOSE int events = open_events(ADA, "/contests/1");
    read_until(events, "data: {}\n\n");
    submit_with(BOB, place, "{'hold':true,'result':{'time_us':5}}");
    const char *before = what_ada_sees();
    site_open_gate();
    drain();
    assert_string_equal(what_ada_sees(), before);
    char heard[256] = "";
    recv(events, heard, sizeof heard - 1, MSG_DONTWAIT);
    assert_null(strstr(heard, "event"));
    assert_string_equal(each(get(ADA, BOARD), "rows", "points"), "100 50");
    assert_at(get(ADA, BOARD), "rows.1.cells.0.pending", "1");
    assert_string_equal(each(get(OLGA, BOARD), "rows", "name"), "bob ada");
    assert_string_equal(each(get(OLGA, BOARD "?public=1"), "rows", "name"), "ada bob");
    site_set_clock(END_MS);
    assert_at(get(ADA, BOARD), "frozen", "true");
    expect(200, OLGA, "POST", "/contests/1/reveal", NULL);
    read_until(events, "event: change");
    assert_string_equal(each(get(NULL, BOARD), "rows", "points"), "100 25");
}

static void practice_opens_after_the_reveal(NO_STATE)
{
    start_with_ada_and_bob("'access':'public'");
    expect(409, OLGA, "PUT", "/organiser/problems/" SECRET "/practice", NULL);
    site_set_clock(END_MS);
    assert_refused(call(OLGA, "POST", "/contests/1/practice", NULL), 409, "reveal");
    expect(200, OLGA, "POST", "/contests/1/reveal", NULL);
    make_screen("'blind':false");
    assert_refused(call(OLGA, "POST", "/contests/1/practice", NULL), 409, "must stay private");
    expect(204, OLGA, "DELETE", "/screens/2", NULL);
    expect(200, OLGA, "POST", "/contests/1/practice", NULL);
    assert_contains(get(NULL, "/problems").body, SECRET);
    assert_at(await(ADA, submit_with(ADA, "'problem':'" SECRET "'", "x")), "ranked", "true");
}

static void roster_makes_teams_that_share_their_entries(NO_STATE)
{
    make_contest("'access':'roster','team_size':2");
    const char *csv = "'csv':'\\ufeffCup 2027;;\\r\\n;;\\r\\nTeam;Name;User name\\r\\n"
                      "\\\"=A; B\\\";Ada L; ADA \\r\\n\\r\\n\\\"=A; B\\\";Bob;bob\\r\\n"
                      "\\\"=A; B\\\";Dan;dan\\r\\n;Cy;cy\\r\\nC;Eve;eve\\r\\n'";
    expect(200, OLGA, "POST", "/contests/1/roster", text("{%s,'dry_run':true}", csv));
    assert_at(get(OLGA, "/contests/1/entrants"), "entrants", "[]");
    struct reply reply = expect(200, OLGA, "POST", "/contests/1/roster", text("{%s}", csv));
    assert_string_equal(each(reply, "added", "user"), "ada bob cy");
    assert_string_equal(each(reply, "skipped", "line"), "1 7 9");
    assert_contains(at(reply, "skipped.1.reason"), "team is full");
    site_set_clock(START_MS);
    const char *entry = solve_entry(ADA, "'time_us':5");
    assert_contains(at(get(BOB, entry), "source"), "time_us");
    expect(404, as("cy"), "GET", entry, NULL);
    assert_at(get(BOB, BOARD), "me.name", "=A; B");
    assert_contains(get(OLGA, "/contests/1/export").body,
                    "\r\n1,\"'=A; B\",\"ada bob\",100,1,0,100,1,5,,\"\",\"\"\r\n");
    expect(200, OLGA, "PATCH", "/entrants/1?confirm=any", "{'disqualified':true}");
    assert_string_equal(each(get(BOB, BOARD), "rows", "name"), "cy");
    assert_refused(call(BOB, "POST", "/submissions", ENTRY), 403, "disqualified");
}

static void team_is_joined_by_its_code(NO_STATE)
{
    make_contest("'team_size':2");
    struct reply team = expect(201, ADA, "POST", "/contests/1/entry", "{'team':'Warps'}");
    expect(409, BOB, "POST", "/contests/1/entry", "{'team':'warps'}");
    const char *join = text("{'team_code':'%s'}", at(team, "team_code"));
    assert_at(expect(201, BOB, "POST", "/contests/1/entry", join), "members", "[\"ada\",\"bob\"]");
    assert_refused(call(as("cy"), "POST", "/contests/1/entry", join), 409, "team is full");
}

static void question_is_private_until_answered_for_all(NO_STATE)
{
    start_with_ada_and_bob("'access':'public'");
    expect(201, ADA, "POST", "/contests/1/questions", "{'text':'NaN?','problem':'" SECRET "'}");
    expect(201, OLGA, "POST", "/contests/1/announcements", "{'text':'Welcome'}");
    expect(200, OLGA, "PUT", "/questions/1/answer", "{'text':'No'}");
    assert_string_equal(each(get(ADA, "/contests/1/messages"), "messages", "answer"), "Welcome No");
    assert_string_equal(each(get(BOB, "/contests/1/messages"), "messages", "answer"), "Welcome");
    expect(200, OLGA, "PUT", "/questions/1/answer", "{'text':'Never','public':true}");
    struct reply seen = get(BOB, "/contests/1/messages");
    assert_at(seen, "messages.1.answer", "Never");
    assert_at(seen, "messages.1.asker", "absent");
}

static void finals_interleave_and_call_noise_a_tie(NO_STATE)
{
    start_with_ada_and_bob("'freeze_ms':0");
    enter(as("cy"));
    submit_entry(as("cy"),
                 "{'result':{'time_us':50},'later':[{'time_us':200},{'time_us':200},{}]}");
    submit_entry(
        ADA, "{'result':{'time_us':90},'later':[{'time_us':99},{'time_us':100},{'time_us':101}]}");
    submit_entry(BOB, "{'result':{'time_us':101}}");
    drain();
    assert_refused(call(OLGA, "POST", "/contests/1/finals", "{}"), 409, "has ended");
    site_set_clock(END_MS);
    assert_at(expect(202, OLGA, "POST", "/contests/1/finals", "{'rounds':3}"), "total", "9");
    drain();
    const char *order = "";
    for (const char *job = site_read("jobs"); (job = strstr(job, "{\\\"result")); job++) {
        order = text("%s%c", order, job[strcspn(job, "0123456789")]);
    }
    assert_string_equal(order, "591591591591");
    struct reply board = get(NULL, BOARD);
    assert_at(board, "final", "true");
    assert_string_equal(each(board, "rows", "name"), "ada bob cy");
    assert_string_equal(each(board, "rows", "rank"), "1 1 3");
    assert_string_equal(each(board, "rows", "cells.0.final.median_us"), "100 101 200");
    assert_string_equal(each(get(ADA, "/submissions"), "submissions", "id"), "2");
    assert_at(get(as("root"), "/admin/users?search=ada"), "users.0.submissions", "1");
    expect(204, OLGA, "DELETE", "/contests/1/finals?confirm=any", NULL);
    assert_at(get(NULL, BOARD), "rows.0.name", "cy");

    expect(202, OLGA, "POST", "/contests/1/finals", "{'rounds':3}");
    drain();
    assert_at(get(NULL, BOARD), "final", "true");
    expect(200, OLGA, "PATCH", "/contests/1?confirm=any",
           text("{'ends_ms':%s}", moment(END_MS + 1)));
    assert_at(get(NULL, BOARD), "final", "false");
}

static void rejudge_changes_nothing_until_it_is_applied(NO_STATE)
{
    start_with_ada_and_bob("'scoring':'solved'");
    const char *entry = submit_entry(ADA, "{'later':[{'verdict':'wrong_answer','message':'new'}]}");
    site_set_clock(START_MS + 7 * MINUTE_MS);
    solve_entry(BOB, "'time_us':9");
    expect(202, OLGA, "POST", "/contests/1/rejudge", "{'problem':'" SECRET "'}");
    expect(409, OLGA, "POST", "/contests/1/rejudge", "{'problem':'" SECRET "'}");
    drain();
    struct reply preview = get(OLGA, "/contests/1/rejudge");
    assert_string_equal(each(preview, "verdicts", "after"), "wrong_answer");
    assert_string_equal(each(preview, "ranks", "name"), "bob ada");
    assert_string_equal(each(preview, "ranks", "rank_before"), "2 1");
    assert_string_equal(each(get(NULL, BOARD), "rows", "name"), "ada bob");
    expect(204, OLGA, "POST", "/contests/1/rejudge/apply", NULL);
    assert_string_equal(each(get(NULL, BOARD), "rows", "penalty_minutes"), "7 0");
    assert_at(get(ADA, entry), "message", "new");
    assert_string_equal(each(get(OLGA, "/contests/1/audit"), "entries", "action"),
                        "applied a rejudge started a rejudge made a contest");
}

#define THREE_ERRORS "{'verdict':'judge_error'},{'verdict':'judge_error'},{'verdict':'judge_error'}"
#define FAILS_WHEN_REJUDGED "{'later':[" THREE_ERRORS "," THREE_ERRORS "]}"

static void rejudge_names_the_entries_that_the_site_failed_to_judge(NO_STATE)
{
    start_with_ada_and_bob("'scoring':'solved'");
    const char *entry = submit_entry(ADA, FAILS_WHEN_REJUDGED);
    drain();
    expect(202, OLGA, "POST", "/contests/1/rejudge", "{'problem':'" SECRET "'}");
    drain();
    assert_string_equal(each(get(OLGA, "/contests/1/rejudge"), "failed", "name"), "ada");
    assert_refused(call(OLGA, "POST", "/contests/1/rejudge/apply", NULL), 409, "nothing to apply");
    expect(204, OLGA, "DELETE", "/contests/1/rejudge", NULL);

    // An entry that always fails must not keep the others from being rejudged.
    const char *other = submit_entry(BOB, "{'later':[{'verdict':'wrong_answer'}]}");
    drain();
    expect(202, OLGA, "POST", "/contests/1/rejudge", "{'problem':'" SECRET "'}");
    drain();
    assert_string_equal(each(get(OLGA, "/contests/1/rejudge"), "failed", "name"), "ada");
    expect(204, OLGA, "POST", "/contests/1/rejudge/apply", NULL);
    assert_at(get(ADA, entry), "verdict", "accepted");
    assert_at(get(BOB, other), "verdict", "wrong_answer");
}

static struct reply move(const char *setting, int64_t ms)
{
    return call(OLGA, "PATCH", "/contests/1", text("{'%s':%s}", setting, moment(ms)));
}

static void freeze_cannot_be_put_after_the_end(NO_STATE)
{
    const char *late = "{'title':'t','device':'Test GPU','problems':['vector-add'],'starts_ms':1,"
                       "'ends_ms':2,'freeze_ms':3}";
    assert_refused(call(OLGA, "POST", "/contests", late), 400, "after the end");
    start_with_ada_and_bob("'access':'public'");
    assert_refused(move("freeze_ms", END_MS + 1), 400, "after the end");
    assert_refused(move("ends_ms", FREEZE_MS - 1), 400, "after the end");
    expect(200, OLGA, "PATCH", "/entrants/1", "{'extra_ms':60000}");
    assert_int_equal(move("freeze_ms", END_MS + MINUTE_MS).status, 200);

    site_set_clock(START_MS + 1);
    assert_at(move("ends_ms", START_MS + 1), "ends_ms", moment(START_MS + 1));
    assert_at(expect(200, OLGA, "PATCH", "/contests/1", "{'title':'Over'}"), "title", "Over");
}

static void emulator_counts_only_where_it_was_chosen(NO_STATE)
{
    start_with_ada_and_bob("'access':'public'");
    solve_entry(ADA, "'backend':'emulator','device':'emulator'");
    assert_at(get(NULL, BOARD), "rows.0.cells.0.attempts", "0");
    site_stop(SIGTERM);
    site_write("emulator", "");
    site_start();
    assert_refused(call(ADA, "POST", "/submissions", ENTRY), 409, "runs on Test GPU");
    const char *usual = "'title':'t','problems':['vector-add'],'starts_ms':1,'ends_ms':2";
    assert_refused(call(OLGA, "POST", "/contests", text("{%s}", usual)), 400,
                   "\"device\" is missing");
    make_contest("'device':'emulator','scoring':'solved'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EVENT_TEST(private_problem_shows_nowhere_before_the_start),
        EVENT_TEST(receipt_time_decides_the_deadline),
        EVENT_TEST(verdict_after_the_freeze_changes_nothing_that_others_see),
        EVENT_TEST(practice_opens_after_the_reveal),
        EVENT_TEST(roster_makes_teams_that_share_their_entries),
        EVENT_TEST(team_is_joined_by_its_code),
        EVENT_TEST(question_is_private_until_answered_for_all),
        EVENT_TEST(finals_interleave_and_call_noise_a_tie),
        EVENT_TEST(rejudge_changes_nothing_until_it_is_applied),
        EVENT_TEST(rejudge_names_the_entries_that_the_site_failed_to_judge),
        EVENT_TEST(freeze_cannot_be_put_after_the_end),
        EVENT_TEST(emulator_counts_only_where_it_was_chosen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
