// A screen's score, and what its report says of it.
#include <signal.h>

#include "base/file.h"
#include "tests/server/database.h"
#include "tests/server/events.h"

#define PROBLEM "'problem':'" SECRET "'"

static const char *start(const char *candidate)
{
    expect(200, candidate, "POST", "/candidate/start", NULL);
    return candidate;
}

static const char *start_preview(void)
{
    return start(link_header(expect(201, OLGA, "POST", "/screens/1/previews", NULL), "path"));
}

static void send_result(const char *who, const char *members)
{
    await(who, submit_with(who, PROBLEM, text("{'result':{%s}}", members)));
}

// Of 10 small cases, 1 at an edge and 5 large ones.
static const char *failing(int small, int edges, int large)
{
    return text("'verdict':'wrong_answer','message':'N=1 is "
                "wrong','cases':{'passed':1,'total':18,'groups':{"
                "'small':{'passed':%d,'total':10},'edges':{'passed':%d,'total':1},"
                "'large':{'passed':%d,'total':5}}},'time_us':0",
                small, edges, large);
}

static const char *score_of(int id)
{
    return at(get(OLGA, text("/candidates/%d", id)), "candidate.score");
}

static void groups_are_weighed_and_luck_earns_nothing(NO_STATE)
{
    make_screen("'blind':false");
    const struct {
        int small, edges, large;
        const char *score;
    } kernels[] = {{10, 0, 5, "90"}, {0, 0, 0, "0"},   {10, 1, 0, "40"},
                   {2, 1, 0, "0"},   {10, 1, 4, "76"}, {10, 1, 2, "40"}};
    for (int i = 0; i < (int)ARRAY_COUNT(kernels); i++) {
        send_result(start(invite(1, "Cleo")),
                    failing(kernels[i].small, kernels[i].edges, kernels[i].large));
        assert_string_equal(score_of(i + 1), kernels[i].score);
    }
    assert_contains(site_read("jobs"), "\"every_case\":true");
    struct reply report = get(OLGA, "/candidates/1");
    assert_at(report, "attempts.0.message", "N=1 is wrong");
    assert_at(report, "attempts.0.groups.edges.passed", "0");
    assert_at(get(invite(1, "Told"), "/candidate"), "group_percents.large", "60");
}

// The stored site's screen is moved to the emulator, and its candidate given a failure that passed
// 15 of 18 cases on a second problem.
static void screen_from_before_the_groups_keeps_its_rule(NO_STATE)
{
    site_stop(SIGTERM);
    AUTO_BUFFER struct buffer stored = {0};
    struct error err = {0};
    assert_ok(
        file_read("tests/server/stored/6.db", &stored, &err) &&
            file_write(text("%s/" DATABASE, site.folder), stored.data, stored.bytes, 0600, &err),
        err);
    sql("UPDATE events SET device = 'emulator' WHERE id = 2; INSERT INTO event_problems VALUES (2, "
        "1, 'sum');"
        "UPDATE submissions SET device = 'emulator', time_us = NULL, cost = 1000, cost_model = 1 "
        "WHERE entrant_id = 3;"
        "INSERT INTO submissions (user_id, kind, problem, created_ms, verdict, device, purpose, "
        "entrant_id, passed, total)"
        " SELECT user_id, 'submit', 'sum', 1, 'wrong_answer', 'emulator', 'entry', 3, 15, 18 FROM "
        "candidates;"
        "DELETE FROM queue");
    site_write("emulator", "");
    site_start();
    assert_string_equal(score_of(3), "91.67");
    send_result(start(link_header(expect(201, OLGA, "POST", "/screens/2/previews", NULL), "path")),
                costing_units(1, 1));
    expect(204, OLGA, "POST", "/screens/2/calibration", NULL);
    assert_at(expect(200, OLGA, "PATCH", "/screens/2", "{'title':'Renamed'}"), "scoring",
              "first_failure");
    assert_string_equal(score_of(3), "91.67");
    assert_null(strstr(site_read("jobs"), "every_case"));
}

static void attempt_with_the_most_points_counts(NO_STATE)
{
    make_screen("'blind':false");
    send_result(start_preview(), "'time_us':10");
    const char *cleo = start(invite(1, "Cleo Quist <cleo@example.org>"));
    send_result(cleo, "'time_us':40,'timings':[{'floor_us':1},{'floor_us':1}]");
    struct reply report = get(OLGA, "/candidates/2");
    assert_at(report, "candidate.score", "70");
    assert_at(report, "screen.calibration.0.staff_us", "10");
    assert_at(report, "attempts.0.floor_us", "1");
    send_result(cleo, text("%s,'time_us':10", failing(10, 0, 5)));
    send_result(cleo, "'time_us':20");
    assert_string_equal(score_of(2), "90");
    const char *csv = get(OLGA, "/screens/1/export").body;
    assert_contains(csv, "\"Cleo Quist\",\"cleo@example.org\",\"running\",90,");
    assert_null(strstr(csv, "olga"));
}

static void cost_stands_for_speed_on_the_emulator(NO_STATE)
{
    use_emulator();
    make_screen("'device':'emulator'");
    send_result(start_preview(), costing_units(1, 100));
    send_result(start(invite(1, "Serial")), costing_units(1, 100000));
    send_result(start(invite(1, "Nearly")),
                text("%s,%s", failing(10, 0, 5), costing_units(1, 100)));
    assert_string_equal(each(get(OLGA, "/screens/1/candidates"), "candidates", "score"),
                        "90 60.04 100");
    assert_at(get(OLGA, "/screens/1"), "calibration.0.staff_cost", "100");
    assert_contains(get(OLGA, "/screens/1/export").body, SECRET " cost");
}

static void problems_own_solutions_set_the_scale(NO_STATE)
{
    expect(201, OLGA, "POST", "/screens",
           "{'title':'t','device':'Test GPU','problems':['sum'],'duration_ms':60000}");
    drain();
    assert_contains(site_read("jobs"), "__global__");
    assert_at(get(OLGA, "/screens/1"), "calibration.0.staff_us", "10");
    assert_at(get(OLGA, "/screens/1"), "entrant_count", "0");
    expect(200, OLGA, "PATCH", "/screens/1", "{'problems':['" SECRET "']}");
    drain();
    assert_at(get(OLGA, "/screens/1"), "calibration.0.staff_us", "10");
    change_problem();
    assert_refused(call(OLGA, "POST", "/screens/1/solutions", NULL), 409, "accepted solution");
    assert_string_equal(each(get(OLGA, "/screens/1/candidates"), "candidates", "id"), "2 1");
}

static void later_staff_time_counts_only_once_it_is_adopted(NO_STATE)
{
    make_screen("'blind':false");
    send_result(start(invite(1, "Cleo")), "'time_us':40");
    send_result(start_preview(), "'time_us':10");
    assert_string_equal(score_of(1), "100");
    assert_at(get(OLGA, "/screens/1"), "calibration.0.later_us", "10");
    assert_at(confirmed(204, OLGA, "POST", "/screens/1/calibration", NULL), "ranks.0.points_after",
              "70");
    assert_string_equal(score_of(1), "70");
    assert_at(confirmed(200, OLGA, "PATCH", "/screens/1", "{'speed_percent':80}"),
              "ranks.0.points_after", "40");
    assert_at(confirmed(204, OLGA, "DELETE", "/candidates/2", NULL), "ranks.0.points_after", "100");
}

static void problems_are_weighted_and_hints_withheld(NO_STATE)
{
    make_screen("'problems':['" SECRET "','sum'],'weights':{'" SECRET "':3},'hints':false");
    const char *cleo = start(invite(1, "Cleo"));
    send_result(cleo, "");
    assert_string_equal(score_of(1), "75");
    assert_at(get(cleo, "/candidate"), "weights.sum", "1");
    assert_at(get(cleo, "/problems/" SECRET), "hints", "[]");
    assert_string_not_equal(at(get(OLGA, "/problems/" SECRET), "hints"), "[]");
    assert_refused(call(OLGA, "PATCH", "/screens/1", "{'weights':{'relu':2}}"), 400, "not one of");
    assert_refused(call(OLGA, "PATCH", "/screens/1", "{'weights':{'sum':0}}"), 400,
                   "from 1 to 100");
    confirmed(200, OLGA, "PATCH", "/screens/1", "{'weights':{'sum':4},'hints':true}");
    assert_string_equal(score_of(1), "20");
    assert_string_not_equal(at(get(cleo, "/problems/" SECRET), "hints"), "[]");
}

static void export_has_the_decision_and_no_score_for_who_never_started(NO_STATE)
{
    make_screen("'staff':['rita']");
    invite(1, "Never");
    expect(400, OLGA, "PUT", "/candidates/1/decision", "{'decision':'maybe'}");
    expect(204, OLGA, "PUT", "/candidates/1/decision", "{'decision':'reject'}");
    assert_at(get(RITA, "/candidates/1"), "candidate.decided_by", "olga");
    assert_contains(get(RITA, "/screens/1/export").body,
                    "\r\n\"Never\",,\"invited\",,,,,,,,,,\"reject\"\r\n");
    expect(204, OLGA, "PUT", "/candidates/1/decision", "{'decision':'undecided'}");
    assert_at(get(RITA, "/screens/1/candidates"), "candidates.0.decided_by", "absent");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EVENT_TEST(groups_are_weighed_and_luck_earns_nothing),
        EVENT_TEST(screen_from_before_the_groups_keeps_its_rule),
        EVENT_TEST(attempt_with_the_most_points_counts),
        EVENT_TEST(cost_stands_for_speed_on_the_emulator),
        EVENT_TEST(problems_own_solutions_set_the_scale),
        EVENT_TEST(later_staff_time_counts_only_once_it_is_adopted),
        EVENT_TEST(problems_are_weighted_and_hints_withheld),
        EVENT_TEST(export_has_the_decision_and_no_score_for_who_never_started),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
