// Nothing changes a contest's standings unseen, and there is no way round its rules.
#include "base/file.h"
#include "tests/server/database.h"
#include "tests/server/events.h"

#define BOARD "/contests/1/scoreboard"
#define MESSAGES "/contests/1/messages"
#define ROOT as("root")

static void start_with_ada_and_bob(const char *members)
{
    make_contest(members);
    enter(ADA);
    enter(BOB);
    site_set_clock(START_MS);
}

static void reveal(void)
{
    site_set_clock(END_MS);
    expect(200, OLGA, "POST", "/contests/1/reveal", NULL);
}

static void rejudge(const char *members)
{
    expect(202, OLGA, "POST", "/contests/1/rejudge", text("{%s}", members));
    drain();
    expect(204, OLGA, "POST", "/contests/1/rejudge/apply", NULL);
}

static void deleted_account_leaves_its_results_and_nothing_else(NO_STATE)
{
    const char *zoe = sign_up("zoe-quist");
    start_with_ada_and_bob("'scoring':'speed'");
    enter(zoe);
    solve_entry(zoe, "'time_us':5,'stdout':'her own code'");
    solve_entry(ADA, "'time_us':10");
    expect(201, zoe, "POST", "/contests/1/questions", "{'text':'NaN?'}");
    expect(201, zoe, "POST", "/contests/1/questions", "{'text':'her own question'}");
    expect(200, OLGA, "PUT", "/questions/1/answer", "{'text':'Never','public':true}");
    site_set_clock(END_MS);
    expect(202, OLGA, "POST", "/contests/1/finals", "{'rounds':3}");
    drain();
    reveal();
    const char *before = each(get(NULL, BOARD), "rows", "cells");
    expect(204, zoe, "DELETE", "/account", credentials("zoe-quist"));
    await_deletions(ROOT);

    struct reply board = get(NULL, BOARD);
    assert_string_equal(each(board, "rows", "cells"), before);
    assert_string_equal(each(board, "rows", "name"), "Deleted account 3 ada bob");
    assert_string_equal(each(get(ADA, MESSAGES), "messages", "answer"), "Never");
    assert_false(is_on_disk("zoe-quist") || is_on_disk("her own"));
    assert_at(get(OLGA, "/contests/1/audit"), "entries.0.subject", "Deleted account 3");
    assert_at(get(ROOT, "/admin/audit"), "entries.0.action", "deleted their own account");
    assert_at(get(OLGA, "/submissions/1"), "source", "");
    rejudge("'problem':'" SECRET "'");
    assert_string_equal(each(get(NULL, BOARD), "rows", "points"), "100 50 0");
}

static void team_keeps_what_a_deleted_member_solved(NO_STATE)
{
    make_contest("'access':'roster','team_size':2,'scoring':'solved'");
    expect(200, OLGA, "POST", "/contests/1/roster", "{'csv':'ada,Red\\nbob,Red\\ncy,Blue'}");
    site_set_clock(START_MS);
    solve_entry(ADA, "");
    reveal();
    const char *before = get(OLGA, BOARD).body;
    expect(204, ROOT, "DELETE", "/admin/users/ada", NULL);
    assert_string_equal(get(OLGA, BOARD).body, before);
    assert_at(get(BOB, "/contests/1"), "me.members", "[\"bob\"]");
}

static void less_time_first_shows_the_entries_that_it_drops(NO_STATE)
{
    start_with_ada_and_bob("'freeze_ms':0");
    site_set_clock(START_MS + MINUTE_MS);
    solve_entry(BOB, "'time_us':20");
    site_set_clock(END_MS + HOUR_MS);
    assert_at(expect(200, OLGA, "PATCH", "/entrants/1", "{'more_ms':60000}"), "ends_ms",
              moment(END_MS + HOUR_MS + MINUTE_MS));
    solve_entry(ADA, "'time_us':10");

    const char *token =
        at(call(OLGA, "PATCH", "/entrants/1", "{'extra_ms':0}"), "consequences.confirm");
    assert_string_equal(each(get(NULL, BOARD), "rows", "points"), "100 50");
    solve_entry(ADA, "'time_us':5");
    expect(409, OLGA, "PATCH", text("/entrants/1?confirm=%s", token), "{'extra_ms':0}");
    struct reply shown = confirmed(200, OLGA, "PATCH", "/entrants/1", "{'extra_ms':0}");
    assert_string_equal(each(shown, "ranks", "points_after"), "100 0");
    assert_string_equal(each(shown, "ranks", "entries_before"), "1 2");

    shown =
        confirmed(200, OLGA, "PATCH", "/contests/1", text("{'ends_ms':%s}", moment(START_MS + 1)));
    assert_at(shown, "ranks.0.entries_after", "0");
    assert_string_equal(each(get(NULL, BOARD), "rows", "points"), "0 0");
}

static void entries_wait_for_a_rejudge_once_their_problem_has_changed(NO_STATE)
{
    start_with_ada_and_bob("'freeze_ms':0");
    submit_entry(ADA, "{'result':{'time_us':100},'later':[{'time_us':2}]}");
    drain();
    change_problem();
    assert_at(get(OLGA, "/contests/1"), "problems.0.changed", "true");
    solve_entry(BOB, "'time_us':4");
    assert_string_equal(each(get(NULL, BOARD), "rows", "cells.0.pending"), "0 1");
    assert_at(get(BOB, "/contests/1/submissions"), "submissions.0.held", "true");
    site_set_clock(END_MS);
    assert_refused(call(OLGA, "POST", "/contests/1/reveal", NULL), 409, "has changed");
    assert_refused(call(OLGA, "POST", "/contests/1/finals", "{}"), 409, "has changed");
    assert_refused(call(OLGA, "POST", "/contests/1/rejudge", "{'submission':1,'reason':'x'}"), 409,
                   "has changed");

    expect(202, OLGA, "POST", "/contests/1/rejudge", "{'problem':'" SECRET "'}");
    drain();
    assert_string_equal(each(get(OLGA, "/contests/1/rejudge"), "ranks", "points_after"), "50");
    expect(204, OLGA, "POST", "/contests/1/rejudge/apply", NULL);
    assert_string_equal(each(get(NULL, BOARD), "rows", "points"), "100 50");
    assert_at(get(OLGA, "/contests/1"), "problems.0.changed", "absent");

    expect(202, OLGA, "POST", "/contests/1/rejudge", "{'problem':'" SECRET "'}");
    drain();
    change_problem();
    assert_refused(call(OLGA, "POST", "/contests/1/rejudge/apply", NULL), 409, "start another");
}

static void class_without_a_gpu_competes_under_one_cost_model(NO_STATE)
{
    use_emulator();
    start_with_ada_and_bob("'device':'emulator','freeze_ms':0");
    submit_entry(
        ADA, text("{'result':{%s},'later':[{%s}]}", costing_units(1, 1), costing_units(2, 800)));
    solve_entry(BOB, costing_units(2, 200));
    assert_string_equal(each(get(NULL, BOARD), "rows", "points"), "100 0");
    assert_at(get(OLGA, "/contests/1"), "problems.0.changed", "true");
    rejudge("'problem':'" SECRET "'");
    solve_entry(ADA, costing_units(2, 400));
    struct reply board = get(NULL, BOARD);
    assert_string_equal(each(board, "rows", "points"), "100 50");
    assert_at(board, "rows.0.cells.0.cost", "200");
    assert_null(strstr(board.body, "time_us"));
    assert_contains(get(OLGA, "/contests/1/export").body, SECRET " cost");
    site_set_clock(END_MS);
    assert_refused(call(OLGA, "POST", "/contests/1/finals", "{}"), 409, "no noise");
}

static void speed_contest_needs_problems_with_a_cost(NO_STATE)
{
    change_problem();
    const char *path = "own/" SECRET "/problem.json";
    const char *spec = site_read(path);
    const char *operations = strstr(spec, "\"operations\"");
    site_write(path, text("%.*s\"operations\": \"N + 2000000000\"%s", (int)(operations - spec),
                          spec, strchr(operations, ',')));
    use_emulator();
    make_contest("'device':'emulator','scoring':'solved'");
    assert_refused(call(OLGA, "PATCH", "/contests/1", "{'scoring':'speed'}"), 400,
                   SECRET " is too large to have a modelled cost");
    expect(200, OLGA, "PATCH", "/contests/1", "{'scoring':'speed','problems':['sum']}");
}

static void private_problem_is_not_published_without_a_warning(NO_STATE)
{
    const char *past = text("{'title':'t','device':'Test GPU','problems':['" SECRET "'],"
                            "'access':'roster','starts_ms':1,'ends_ms':%s}",
                            moment(END_MS));
    assert_contains(at(confirmed(201, OLGA, "POST", "/contests", past), "warnings.0"), SECRET);
    assert_refused(call(OLGA, "PATCH", "/contests/1", "{'access':'public'}"), 409, "anybody could");
    make_contest("'access':'public'");
    assert_refused(call(OLGA, "PATCH", "/contests/2", "{'starts_ms':1}"), 409, "anybody could");
    expect(404, NULL, "GET", "/problems/" SECRET, NULL);
}

static void refused_reveal_says_whom_it_waits_for(NO_STATE)
{
    start_with_ada_and_bob("'scoring':'speed'");
    expect(200, OLGA, "PATCH", "/entrants/2", "{'extra_ms':300000}");
    submit_entry(ADA, "{'hold':true}");
    site_set_clock(END_MS);
    assert_refused(call(OLGA, "POST", "/contests/1/reveal", NULL), 409, ": bob has 5 min left");
    site_set_clock(END_MS + HOUR_MS);
    assert_refused(call(OLGA, "POST", "/contests/1/reveal", NULL), 409, "from ada");
    site_open_gate();
    drain();
    expect(202, OLGA, "POST", "/contests/1/finals", "{'rounds':3}");
    assert_refused(call(OLGA, "POST", "/contests/1/reveal", NULL), 409, "wait for the finals");
}

static void running_contests_problem_cannot_be_practised(NO_STATE)
{
    solve(ADA, "");
    const char *published = solve(BOB, "");
    expect(204, BOB, "PUT", text("%s/publication", published), "{}");
    start_with_ada_and_bob("'problems':['vector-add']");
    const char *practice = "{'problem':'vector-add','source':'x'}";
    assert_refused(call(ADA, "POST", "/submissions", practice), 403, "--contest 1");
    assert_refused(call(as("cy"), "POST", "/submissions", practice), 403, "--contest 1");
    expect(202, OLGA, "POST", "/submissions", practice);
    assert_at(get(ADA, "/problems/vector-add"), "contest.title", "Cup");
    assert_at(get(ADA, published), "source", "absent");
    assert_at(get(ADA, "/problems/vector-add/solutions"), "unlocked", "false");
    expect(403, ADA, "GET", "/submissions/1/standalone", NULL);

    expect(200, OLGA, "PATCH", "/contests/1", "{'access':'roster'}");
    expect(403, ADA, "POST", "/submissions", practice);
    expect(202, as("cy"), "POST", "/submissions", practice);
    assert_at(get(as("cy"), "/problems/vector-add"), "contest", "absent");
    site_set_clock(END_MS);
    expect(202, ADA, "POST", "/submissions", practice);
    assert_string_not_equal(at(get(ADA, published), "source"), "absent");
}

static void one_entry_is_disqualified_or_rejudged_with_a_reason(NO_STATE)
{
    start_with_ada_and_bob("'scoring':'speed'");
    solve_entry(ADA, "'time_us':5");
    submit_entry(BOB, "{'later':[{'time_us':20}]}");
    solve_entry(ADA, "'time_us':40");
    reveal();
    assert_at(get(NULL, BOARD), "totals.0", "{\"solved\":2,\"attempts\":3}");
    expect(400, OLGA, "PUT", "/entries/1/disqualification", "{}");
    confirmed(204, OLGA, "PUT", "/entries/1/disqualification", "{'reason':'Copied'}");
    assert_string_equal(each(get(NULL, BOARD), "rows", "points"), "100 25");
    assert_string_equal(each(get(NULL, BOARD), "rows", "cells.0.first"), "true absent");
    assert_at(get(ADA, "/contests/1/submissions"), "submissions.1.disqualified_reason", "Copied");

    expect(400, OLGA, "POST", "/contests/1/rejudge", "{'submission':2}");
    rejudge("'submission':2,'reason':'The GPU was hot'");
    assert_string_equal(jobs_taken(), "1 2 3 4 ");
    assert_string_equal(each(get(NULL, BOARD), "rows", "points"), "100 50");
    assert_at(get(BOB, "/submissions/2"), "rejudged_reason", "The GPU was hot");
    assert_contains(at(get(ADA, MESSAGES), "messages.0.answer"), "The standings have changed");
    expect(409, OLGA, "DELETE", "/announcements/1", NULL);
    confirmed(200, OLGA, "PATCH", "/entrants/2", "{'disqualified':true,'reason':'Two accounts'}");
    assert_at(get(BOB, "/contests/1"), "me.reason", "Two accounts");
}

static void teams_are_renamed_members_moved_and_announcements_withdrawn(NO_STATE)
{
    make_contest("'access':'roster','team_size':2");
    AUTO_CLOSE int events = open_events(OLGA, "/contests/1");
    read_until(events, "data: {}\n\n");
    expect(200, OLGA, "POST", "/contests/1/roster", "{'csv':'ada,Red\\nbob,Blue\\ncy,Green'}");
    read_until(events, "data: {}\n\n");
    site_set_clock(START_MS);
    solve_entry(ADA, "");
    assert_refused(call(OLGA, "PATCH", "/entrants/1", "{'name':'blue'}"), 409, "has that name");
    expect(200, OLGA, "PATCH", "/entrants/1", "{'name':'Ruby'}");
    const char *move = "/contests/1/membership";
    expect(200, OLGA, "PUT", move, "{'user':'ada','team':'Blue'}");
    assert_refused(call(OLGA, "PUT", move, "{'user':'cy','team':'Blue'}"), 409, "full");
    assert_refused(call(OLGA, "PUT", move, "{'user':'dan','team':'Green'}"), 409, "not entered");
    expect(200, OLGA, "PUT", move, "{'user':'cy','team':'Gold'}");
    assert_string_equal(each(get(OLGA, BOARD), "rows", "name"), "Ruby Blue Gold");
    assert_string_equal(each(get(OLGA, BOARD), "rows", "points"), "100 0 0");

    expect(201, OLGA, "POST", "/contests/1/announcements", "{'text':'Oops'}");
    expect(204, OLGA, "DELETE", "/announcements/1", NULL);
    assert_at(get(ADA, MESSAGES), "messages", "[]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EVENT_TEST(deleted_account_leaves_its_results_and_nothing_else),
        EVENT_TEST(team_keeps_what_a_deleted_member_solved),
        EVENT_TEST(less_time_first_shows_the_entries_that_it_drops),
        EVENT_TEST(entries_wait_for_a_rejudge_once_their_problem_has_changed),
        EVENT_TEST(class_without_a_gpu_competes_under_one_cost_model),
        EVENT_TEST(speed_contest_needs_problems_with_a_cost),
        EVENT_TEST(private_problem_is_not_published_without_a_warning),
        EVENT_TEST(refused_reveal_says_whom_it_waits_for),
        EVENT_TEST(running_contests_problem_cannot_be_practised),
        EVENT_TEST(one_entry_is_disqualified_or_rejudged_with_a_reason),
        EVENT_TEST(teams_are_renamed_members_moved_and_announcements_withdrawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
