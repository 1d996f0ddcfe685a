// Boards outlive a change to their problem, toolchain or cost model.
#include <signal.h>
#include <sys/stat.h>

#include "base/file.h"
#include "tests/server/events.h"

#define OWN "own-add"
#define BOARD "/problems/" OWN "/leaderboard"
#define CY as("cy")
#define ROOT as("root")
#define WRONG "{'verdict':'wrong_answer','message':'C[3] is off'}"
#define CARRY_TEST(test) cmocka_unit_test_setup_teardown(test, carry_over_setup, site_teardown)

static void restart(int signal)
{
    site_stop(signal);
    site_start();
}

static void install_version(int version)
{
    const char *const files[] = {"problem.json", "statement.md", "reference.cu"};
    for (size_t i = 0; i < ARRAY_COUNT(files); i++) {
        AUTO_BUFFER struct buffer content = {0};
        struct error err = {0};
        assert_ok(file_read(text("tests/server/stored/" SECRET "/%s", files[i]), &content, &err),
                  err);
        if (strcmp(files[i], "reference.cu") == 0) {
            buffer_printf(&content, "const int version = %d;\n", version);
        }
        site_write(text("own/" OWN "/%s", files[i]), buffer_text(&content));
    }
    restart(SIGTERM);
}

static int carry_over_setup(void **state)
{
    event_setup(state);
    site_write("board-jobs", "");
    assert_int_equal(mkdir(text("%s/own/" OWN, site.folder), 0700), 0);
    install_version(1);
    expect(204, ROOT, "PUT", "/organiser/problems/" OWN "/practice", NULL);
    return 0;
}

static void await_value(const char *who, const char *path, const char *member, const char *value)
{
    while (strcmp(at(get(who, path), member), value) != 0) {
    }
}

// The first answer may come in the turn that queues the next job.
static void await_empty_queue(void)
{
    for (int seen = 0; seen < 2;) {
        seen = strcmp(at(get(ROOT, "/admin/queue"), "total"), "0") == 0 ? seen + 1 : 0;
    }
}

// Returns the board of this version or toolchain, once everybody is carried over to it.
static struct reply await_board(const char *member, const char *value)
{
    await_value(NULL, BOARD, text("board.%s", member), value);
    await_value(NULL, BOARD, "waiting", "absent");
    await_empty_queue();
    return get(NULL, BOARD);
}

static struct reply await_current_board(void)
{
    return await_board("current", "true");
}

static const char *enter_with(const char *who, const char *script)
{
    const char *path = submit_with(who, "'problem':'" OWN "'", script);
    if (strstr(script, "'hold'")) {
        await_start(who, path);
        site_open_gate();
    }
    await(who, path);
    await_empty_queue();
    return path;
}

// `later` lists what it gives each time that it is judged again. Comparisons tell nothing of it, so
// they change no time. No two such scripts may be the same.
static const char *script_of(double time_us, const char *later, const char *more)
{
    return text("{%s'result':{'time_us':%g},'later':[%s],'again':{'verdict':'memory_limit'}}", more,
                time_us, later);
}

static const char *enter_timed(const char *who, double time_us, const char *later)
{
    return enter_with(who, script_of(time_us, later, ""));
}

// Each time that it is judged again, it waits for the gate.
static const char *enter_held(const char *who, double time_us, const char *later)
{
    return enter_with(who, script_of(time_us, later, "'hold':true,"));
}

static void await_held(const char *author)
{
    for (bool held = false; !held;) {
        struct reply queue = get(ROOT, "/admin/queue");
        held = strcmp(at(queue, "submissions.0.user"), author) == 0 &&
               strcmp(at(queue, "submissions.0.status"), "running") == 0;
    }
}

static int count_submits(void)
{
    int count = 0;
    for (const char *job = site_read("jobs"); (job = strstr(job, "\"kind\":\"submit\"")); job++) {
        count++;
    }
    return count;
}

static const char *points(void)
{
    return each(get(NULL, "/ranking"), "entries", "points");
}

static const char *id_of(const char *submission)
{
    return strrchr(submission, '/') + 1;
}

static void each_best_is_judged_again_and_keeps_its_id_date_and_order(NO_STATE)
{
    enter_timed(ADA, 40, "");
    const char *first = enter_timed(ADA, 30, "{'time_us':15}");
    site_set_clock(1000);
    const char *second = enter_timed(BOB, 20, "{'time_us':15}");
    const char *history = get(ADA, "/submissions").body;
    const char *account = get(ROOT, "/admin/users?search=ada").body;
    site_set_clock(HOUR_MS);
    install_version(2);

    struct reply board = await_current_board();
    assert_int_equal(count_submits(), 5);
    assert_string_equal(each(board, "entries", "submission"),
                        text("%s %s", id_of(first), id_of(second)));
    assert_string_equal(each(board, "entries", "time_us"), "15 15");
    assert_string_equal(each(board, "entries", "created_ms"),
                        text("%s %s", moment(0), moment(1000)));
    assert_string_equal(each(board, "boards", "superseded"), "false true");
    assert_string_equal(each(get(NULL, BOARD "?board=1"), "entries", "time_us"), "20 30");
    assert_string_equal(each(get(NULL, "/problems/" OWN "/statistics"), "records", "submission"),
                        id_of(first));
    assert_string_equal(points(), "100 100");

    struct reply entry = get(ADA, first);
    assert_at(entry, "time_us", "30");
    assert_at(entry, "standing.board.current", "true");
    assert_at(entry, "standing.personal_best", "true");
    assert_at(entry, "standing.carried_us", "15");
    assert_at(entry, "carry_over.finished_ms", moment(HOUR_MS));
    assert_string_equal(get(ADA, "/submissions").body, history);
    assert_string_equal(get(ROOT, "/admin/users?search=ada").body, account);
    assert_at(get(ADA, "/problems/" OWN), "progress",
              requoted("{'state':'solved','attempts':2,'best_us':15}"));

    restart(SIGTERM);
    await_current_board();
    assert_int_equal(count_submits(), 5);
}

static void entry_that_now_fails_drops_out_and_only_its_author_sees_why(NO_STATE)
{
    enter_timed(ADA, 50, "");
    const char *right = enter_timed(ADA, 40, "");
    enter_timed(ADA, 30, "{'ranked':false}");
    const char *wrong = enter_timed(ADA, 10, WRONG);
    enter_timed(BOB, 20, "");
    const char *broken = enter_timed(CY, 5, "{'verdict':'compile_error'}");
    install_version(2);

    struct reply board = await_current_board();
    assert_int_equal(count_submits(), 6 + 5);
    assert_string_equal(each(board, "entries", "user"), "bob ada");
    assert_at(board, "entries.1.submission", id_of(right));
    assert_string_equal(points(), "100 75 50");
    assert_at(get(CY, BOARD), "my_carry_over",
              requoted(text("{'dropped_out':{'submission':%s,'verdict':'compile_error'},"
                            "'waiting':false}",
                            id_of(broken))));
    assert_at(get(CY, "/problems/" OWN), "progress.state", "solved");
    assert_at(get(BOB, BOARD), "my_carry_over", "absent");
    assert_string_equal(each(get(ADA, "/submissions"), "submissions", "dropped_out"),
                        "true true absent absent");
    assert_at(get(ADA, wrong), "carry_over.result.message", "C[3] is off");
    assert_at(get(BOB, wrong), "dropped_out", "true");
    assert_at(get(BOB, wrong), "carry_over", "absent");
    expect(409, ADA, "PUT", text("%s/publication", wrong), "{}");

    expect(204, ADA, "DELETE", "/account/storage/unranked", NULL);
    assert_at(get(ADA, BOARD), "my_carry_over.dropped_out.submission", id_of(wrong));
    enter_timed(ADA, 45, "");
    assert_at(get(ADA, BOARD), "my_carry_over", "absent");
}

static void points_hold_meanwhile_even_across_a_crash_and_people_go_first(NO_STATE)
{
    enter_held(ADA, 10, "");
    enter_held(BOB, 20, "");
    enter_timed(CY, 40, "");
    const char *ranking = get(NULL, "/ranking").body;
    install_version(2);
    await_held("ada");
    assert_string_equal(get(NULL, "/ranking").body, ranking);
    assert_at(get(NULL, BOARD), "board.superseded", "true");
    assert_at(get(NULL, BOARD), "waiting", "3");

    const char *own = submit(CY, "{}");
    assert_at(get(CY, own), "queue_position", "1");
    site_open_gate();
    await(CY, own);
    expect(204, ROOT, "DELETE", text("/admin%s", own), NULL);
    await_held("bob");
    restart(SIGKILL);
    await_held("bob");
    assert_string_equal(get(NULL, "/ranking").body, ranking);
    struct reply board = get(BOB, BOARD);
    assert_string_equal(each(board, "entries", "user"), "ada");
    assert_at(board, "waiting", "2");
    assert_at(board, "my_carry_over.waiting", "true");
    assert_at(get(BOB, "/problems/" OWN), "progress.state", "solved");
    site_open_gate();
    assert_string_equal(each(await_current_board(), "entries", "user"), "ada bob cy");
    assert_string_equal(get(NULL, "/ranking").body, ranking);
}

static void second_change_takes_over_from_the_first(NO_STATE)
{
    enter_timed(ADA, 25, "");
    enter_timed(ADA, 10, "{}," WRONG);
    enter_held(BOB, 20, "");
    install_version(2);
    await_held("bob");
    install_version(3);
    await_held("bob");
    assert_string_equal(points(), "100 75");
    site_open_gate();
    struct reply board = await_current_board();
    assert_string_equal(each(board, "entries", "time_us"), "20 25");
    assert_string_equal(each(board, "boards", "current"), "true false false");
    assert_string_equal(points(), "100 90");
}

static void version_on_which_everybody_fails_costs_nobody_their_place_on_the_next(NO_STATE)
{
    enter_timed(ADA, 10, WRONG);
    enter_timed(BOB, 20, WRONG);
    install_version(2);
    assert_at(await_current_board(), "total", "0");
    assert_string_equal(points(), "50 50");
    install_version(3);
    assert_string_equal(each(await_current_board(), "entries", "user"), "ada bob");
    assert_string_equal(points(), "100 75");
}

static void going_back_to_a_version_judges_only_what_its_board_lacks(NO_STATE)
{
    enter_held(ADA, 10, "");
    install_version(2);
    site_open_gate();
    await_current_board();
    enter_timed(BOB, 20, "");
    install_version(1);
    struct reply board = await_board("id", "1");
    assert_string_equal(each(board, "entries", "user"), "ada bob");
    assert_int_equal(count_submits(), 4);
    install_version(3);
    await_held("ada");
    assert_string_equal(points(), "100 75");
    site_open_gate();
    await_current_board();
    assert_int_equal(count_submits(), 6);
}

static void fault_of_the_sites_counts_against_nobody_and_holds_up_nobody(NO_STATE)
{
    const char *fault = "{'verdict':'judge_error'}";
    const char *entry = enter_timed(
        ADA, 10, text("%s,%s,%s,{'problem_version':'stale'},{'time_us':5}", fault, fault, fault));
    enter_timed(BOB, 20, "");
    install_version(2);
    for (int minutes = 1; minutes <= 3; minutes += 2) {
        await_value(NULL, BOARD, "waiting", "1");
        await_empty_queue();
        assert_string_equal(each(get(NULL, BOARD), "entries", "user"), "bob");
        assert_string_equal(points(), "100 100");
        assert_at(get(ADA, entry), "dropped_out", "absent");
        assert_at(get(ADA, BOARD), "my_carry_over", "{\"waiting\":true}");
        site_set_clock(minutes * MINUTE_MS);
    }
    struct reply board = await_current_board();
    assert_string_equal(each(board, "entries", "time_us"), "5 20");
    assert_string_equal(each(board, "boards", "current"), "true false");
}

static void published_solutions_are_judged_again_too(NO_STATE)
{
    const char *entries[] = {enter_timed(ADA, 10, "{'time_us':12}"), enter_timed(ADA, 20, WRONG),
                             enter_timed(ADA, 30, "{'time_us':35}")};
    for (size_t i = 0; i < ARRAY_COUNT(entries); i++) {
        expect(204, ADA, "PUT", text("%s/publication", entries[i]), "{'note':'how'}");
    }
    install_version(2);
    assert_at(await_current_board(), "entries.0.published", "true");
    struct reply list = get(ADA, "/problems/" OWN "/solutions");
    assert_string_equal(each(list, "solutions", "id"), "1 3");
    assert_string_equal(each(list, "solutions", "time_us"), "12 35");
    expect(204, ADA, "DELETE", text("%s/publication", entries[0]), NULL);
    assert_at(get(NULL, BOARD), "entries.0.published", "false");
}

static void disqualifying_and_deleting_reach_every_board(NO_STATE)
{
    enter_timed(ADA, 30, "");
    const char *best = enter_timed(ADA, 20, "");
    const char *copied = text("/admin%s/disqualification", enter_timed(ADA, 1, ""));
    expect(204, ROOT, "PUT", copied, "{'reason':'copied'}");
    install_version(2);
    assert_at(await_current_board(), "entries.0.time_us", "20");
    expect(204, ROOT, "PUT", text("/admin%s/disqualification", best), "{'reason':'copied'}");
    assert_at(await_current_board(), "entries.0.time_us", "30");
    expect(204, ROOT, "DELETE", copied, NULL);
    assert_at(await_current_board(), "entries.0.time_us", "1");
    expect(204, ROOT, "DELETE", "/admin/submissions/3", NULL);
    assert_at(await_current_board(), "entries.0.time_us", "30");
}

static void account_that_is_deleted_meanwhile_leaves_nothing(NO_STATE)
{
    enter_timed(CY, 5, "{'message':'words of cy'}");
    enter_held(ADA, 10, "{'message':'words of ada'}");
    enter_timed(BOB, 20, "");
    install_version(2);
    await_held("ada");
    expect(204, ROOT, "DELETE", "/admin/users/ada", NULL);
    expect(204, ROOT, "DELETE", "/admin/users/cy", NULL);
    site_open_gate();
    await_value(NULL, BOARD, "entries.0.user", "bob");
    assert_at(await_current_board(), "total", "1");
    site_stop(SIGTERM);
    assert_false(is_on_disk("words of"));
}

static void carried_times_are_confirmed_and_two_failures_disqualify_the_entry(NO_STATE)
{
    enter_with(ADA, "{'result':{'time_us':10},'later':[{'time_us':8}],'again':{'time_us':11}}");
    enter_with(BOB, "{'result':{'time_us':20},'again':{'time_us':21}}");
    enter_with(as("dan"), "{'result':{'time_us':30}}");
    // It is too slow to be measured again, until it is carried over.
    const char *racy = enter_with(CY, "{'result':{'time_us':90},'later':[{'time_us':15}],"
                                      "'again':{'verdict':'wrong_answer'}}");
    assert_at(get(CY, racy), "disqualified", "false");
    site_write("toolchain", "13.1");
    restart(SIGTERM);
    struct reply board = await_board("toolchain", "13.1");
    assert_string_equal(each(board, "entries", "time_us"), "11 21 30");
    assert_string_equal(each(board, "entries", "noise"), "0.001 0.001 0.001");
    assert_contains(at(board, "boards.1.label"), "CUDA 13.0, superseded");

    assert_contains(at(get(CY, racy), "disqualified_reason"), "twice");
}

static void entry_that_fails_with_a_new_toolchain_earns_no_more_on_the_old(NO_STATE)
{
    enter_timed(ADA, 10, WRONG);
    enter_timed(BOB, 20, "");
    site_write("toolchain", "13.1");
    restart(SIGTERM);
    await_board("toolchain", "13.1");
    assert_string_equal(each(get(NULL, "/ranking"), "entries", "user"), "bob ada");
    assert_string_equal(points(), "100 50");
    site_write("toolchain", "13.0");
    restart(SIGTERM);
    await_value(NULL, BOARD, "boards.1.label", "Test GPU, CUDA 13.1, superseded");
    assert_string_equal(each(await_board("toolchain", "13.0"), "entries", "user"), "ada bob");
    assert_string_equal(points(), "100 75");
    assert_int_equal(count_submits(), 4);
}

static void draining_retires_nothing(NO_STATE)
{
    enter_timed(ADA, 10, "");
    expect(204, ROOT, "PUT", "/admin/drain", "{'drained':true}");
    site_set_clock(DAY_MS);
    await_empty_queue();
    assert_at(get(NULL, BOARD), "board.superseded", "false");
}

static void new_cost_model_gives_everybody_a_new_cost(NO_STATE)
{
    site_write("emulator", "");
    restart(SIGTERM);
    enter_with(ADA, "{'result':{'cost':{'model':1,'units':100}},"
                    "'later':[{'cost':{'model':2,'units':800}}]}");
    enter_with(BOB, "{'result':{'cost':{'model':1,'units':200}},"
                    "'later':[{'cost':{'model':2,'units':400}}]}");
    enter_with(CY, "{}");
    site_write("cost-model", "2");
    restart(SIGTERM);
    struct reply board = await_board("cost_model", "2");
    assert_string_equal(each(board, "entries", "user"), "bob ada cy");
    assert_string_equal(each(board, "entries", "cost"), "400 800 absent");
    assert_string_equal(points(), "100 75 50");
    assert_at(get(NULL, "/submissions/1"), "standing.carried_cost", "800");
    assert_int_equal(count_submits(), 6);
}

static void person_with_many_failing_entries_lets_others_go_ahead(NO_STATE)
{
    for (int i = 1; i <= 8; i++) {
        enter_timed(ADA, i, WRONG);
    }
    enter_held(ADA, 9, "");
    const char *const others[] = {"bob", "cy", "dan", "p0", "p1", "p2", "p3", "p4", "p5", "p6"};
    for (size_t i = 0; i < ARRAY_COUNT(others); i++) {
        enter_timed(as(others[i]), 20 + (double)i, "");
    }
    install_version(2);
    await_value(ROOT, BOARD, "waiting", "1");
    site_open_gate();
    assert_at(await_current_board(), "entries.0.time_us", "9");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CARRY_TEST(each_best_is_judged_again_and_keeps_its_id_date_and_order),
        CARRY_TEST(entry_that_now_fails_drops_out_and_only_its_author_sees_why),
        CARRY_TEST(points_hold_meanwhile_even_across_a_crash_and_people_go_first),
        CARRY_TEST(second_change_takes_over_from_the_first),
        CARRY_TEST(version_on_which_everybody_fails_costs_nobody_their_place_on_the_next),
        CARRY_TEST(going_back_to_a_version_judges_only_what_its_board_lacks),
        CARRY_TEST(fault_of_the_sites_counts_against_nobody_and_holds_up_nobody),
        CARRY_TEST(published_solutions_are_judged_again_too),
        CARRY_TEST(disqualifying_and_deleting_reach_every_board),
        CARRY_TEST(account_that_is_deleted_meanwhile_leaves_nothing),
        CARRY_TEST(carried_times_are_confirmed_and_two_failures_disqualify_the_entry),
        CARRY_TEST(entry_that_fails_with_a_new_toolchain_earns_no_more_on_the_old),
        CARRY_TEST(draining_retires_nothing),
        CARRY_TEST(new_cost_model_gives_everybody_a_new_cost),
        CARRY_TEST(person_with_many_failing_entries_lets_others_go_ahead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
