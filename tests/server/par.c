// The start and the par, and what follows from them: medals, points, screens, editorials and
// copies.
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/paths.h"
#include "server/events/similarity.h"
#include "tests/server/events.h"

#define PAGE "/problems/" SECRET
#define BOARD PAGE "/leaderboard"
#define EDITORIAL PAGE "/editorial"
#define PAR_TEST(test) cmocka_unit_test_setup_teardown(test, par_setup, site_teardown)

static void write_solution(const char *name, const char *script)
{
    site_write(text("own/" SECRET "/solutions/%s.accepted.cu", name), requoted(script));
}

static void restart(void)
{
    site_stop(SIGTERM);
    site_start();
}

static int par_setup(void **state)
{
    event_setup(state);
    site_write("par", "");
    change_problem();
    assert_int_equal(mkdir(text("%s/own/" SECRET "/solutions", site.folder), 0700), 0);
    write_solution("plain", "{'result':{'time_us':100}}");
    write_solution("tuned", "{'result':{'time_us':10,'timings':[{'gb_per_s':2500}]}}");
    write_solution("hopper", "{'result':{'time_us':7.25}}");
    site_write("own/" SECRET "/editorial.md", "\xEF\xBB\xBFUse wide loads.\r\n");
    restart();
    return 0;
}

static void open_problem(void)
{
    expect(204, OLGA, "PUT", "/organiser/problems/" SECRET "/practice", NULL);
    get(NULL, PAGE);
}

static void await_at(const char *who, const char *path, const char *member, const char *value)
{
    while (strcmp(at(get(who, path), member), value) != 0) {
        sched_yield();
    }
}

static const char *send_script(const char *who, const char *slug, const char *script)
{
    const char *path = submit_with(who, text("'problem':'%s'", slug), script);
    await(who, path);
    return path;
}

static const char *send_time(const char *who, double time_us)
{
    return send_script(who, SECRET, text("{'result':{'time_us':%g}}", time_us));
}

static const char *points(void)
{
    return each(get(NULL, "/ranking"), "entries", "points");
}

static void opening_a_problem_has_its_par_measured_once(NO_STATE)
{
    assert_at(get(NULL, "/problems/sum/leaderboard"), "board", "absent");
    open_problem();
    await_at(NULL, BOARD, "par.time_us", "10");
    restart();
    get(NULL, PAGE);
    struct reply board = get(NULL, BOARD);
    assert_at(board, "start.time_us", "100");
    assert_at(board, "par.gb_per_s", "2500");
    assert_at(board, "par_pending", "absent");
    assert_at(board, "total", "0");
    assert_string_equal(jobs_taken(), "1 2 ");

    write_solution("tuned", "{'result':{'time_us':8}}");
    restart();
    await_at(NULL, BOARD, "par.time_us", "8");
    assert_int_equal(unlink(text("%s/own/" SECRET "/solutions/tuned.accepted.cu", site.folder)), 0);
    restart();
    await_at(NULL, BOARD, "par", "absent");
    assert_string_equal(jobs_taken(), "1 2 3 ");

    change_problem();
    get(NULL, PAGE);
    await_at(NULL, BOARD, "start.time_us", "100");
    assert_string_equal(each(get(NULL, BOARD), "boards", "id"), "2");
}

static void medals_and_points_go_by_the_distance_from_par(NO_STATE)
{
    open_problem();
    await_at(NULL, BOARD, "par.time_us", "10");
    const struct {
        double time_us;
        const char *medal, *points;
    } steps[] = {{100, "absent", "55"},  {30, "bronze", "66.7"}, {15.1, "bronze", "83.1"},
                 {15, "silver", "83.3"}, {11, "gold", "95.5"},   {5, "gold", "100"}};
    for (size_t i = 0; i < ARRAY_COUNT(steps); i++) {
        assert_at(get(ADA, send_time(ADA, steps[i].time_us)), "standing.medal", steps[i].medal);
        assert_at(get(ADA, PAGE), "progress.medal", steps[i].medal);
        assert_at(get(NULL, "/users/ada"), "solved.0.medal", steps[i].medal);
        assert_string_equal(points(), steps[i].points);
    }
    send_time(BOB, 10);
    assert_string_equal(each(get(NULL, BOARD), "entries", "medal"), "gold gold");
    assert_string_equal(points(), "100 75");

    send_script(ADA, "vector-add", "{}");
    await_at(ADA, "/tracks", "tracks.0.steps.0.medal", "gold");
}

static void par_is_never_worse_than_the_start(NO_STATE)
{
    write_solution("plain", text("{'result':{%s}}", costing_units(1, 50)));
    write_solution("tuned", text("{'result':{%s}}", costing_units(1, 70)));
    use_emulator();
    open_problem();
    await_at(NULL, BOARD, "par.cost", "50");
    assert_at(get(NULL, BOARD), "par.solution", "plain");
    assert_at(get(NULL, BOARD), "par.time_us", "absent");
}

static void solution_that_fails_gives_no_par_and_is_tried_again_later(NO_STATE)
{
    write_solution("tuned",
                   "{'result':{'verdict':'unsupported'},'later':[{'verdict':'accepted'}]}");
    restart();
    open_problem();
    await_at(NULL, BOARD, "start.time_us", "100");
    await_at(NULL, BOARD, "par_pending", "absent");
    assert_at(get(ADA, send_time(ADA, 20)), "standing.par", "absent");
    assert_string_equal(points(), "100");
    site_set_clock(MINUTE_MS);
    await_at(NULL, BOARD, "par.time_us", "10");
    assert_string_equal(points(), "75");
}

// The held job never ends by itself, whether the judge has a slot to spare or not.
static void par_gives_way_to_a_person(NO_STATE)
{
    write_solution("tuned", "{'hold':true}");
    open_problem();
    const char *const slots[] = {"1", "2"};
    for (size_t i = 0; i < ARRAY_COUNT(slots); i++) {
        site_write("slots", slots[i]);
        restart();
        await_at(NULL, BOARD, "start.time_us", "100");
        await_at(as("root"), "/admin/queue", "submissions.0.status", "running");
        const char *held = submit_with(ADA, "'problem':'" SECRET "'", "{'hold':true}");
        await_start(ADA, held);
        await_at(as("root"), "/admin/queue", "total", "1");
        assert_at(get(NULL, BOARD), "par_pending", "true");
        site_open_gate();
        assert_at(await(ADA, held), "verdict", "accepted");
    }
    site_open_gate();
    await_at(NULL, BOARD, "par.time_us", "10");
}

static const char *sit(const char *name, double time_us)
{
    const char *candidate = invite(1, name);
    expect(200, candidate, "POST", "/candidate/start", NULL);
    send_time(candidate, time_us);
    return candidate;
}

static const char *scores(void)
{
    return each(get(OLGA, "/screens/1/candidates"), "candidates", "score");
}

static void screen_without_a_staff_time_uses_par_and_keeps_it(NO_STATE)
{
    make_screen("'blind':false");
    await_at(OLGA, "/screens/1", "calibration.0.staff_us", "10");
    assert_at(get(OLGA, "/screens/1"), "calibration.0.par", "true");
    const char *cleo = sit("Cleo", 20);
    assert_string_equal(scores(), "80");
    assert_at(get(cleo, BOARD), "par", "absent");
    assert_at(get(cleo, EDITORIAL "?look=1"), "state", "none");

    write_solution("tuned", "{'result':{'time_us':5}}");
    restart();
    await_at(OLGA, "/screens/1", "calibration.0.later_us", "5");
    assert_string_equal(scores(), "80");
    assert_at(confirmed(204, OLGA, "POST", "/screens/1/calibration", NULL), "ranks.0.points_after",
              "70");
    assert_string_equal(scores(), "70");
}

static void rejudge_brings_the_par_of_the_new_version(NO_STATE)
{
    make_screen("'blind':false");
    await_at(OLGA, "/screens/1", "calibration.0.staff_us", "10");
    sit("Cleo", 20);
    write_solution("tuned", "{'result':{'time_us':5}}");
    change_problem();
    make_screen("'blind':false");
    await_at(OLGA, "/screens/2", "calibration.0.staff_us", "5");
    assert_at(get(OLGA, "/screens/1"), "calibration.0.later_us", "absent");
    assert_string_equal(scores(), "80");
    expect(202, OLGA, "POST", "/screens/1/rejudge", "{'problem':'" SECRET "'}");
    drain();
    assert_at(get(OLGA, "/screens/1/rejudge"), "ranks.0.points_after", "70");
    expect(204, OLGA, "POST", "/screens/1/rejudge/apply", NULL);
    assert_string_equal(scores(), "70");
}

static void screen_that_was_sat_without_a_par_keeps_its_scores(NO_STATE)
{
    assert_int_equal(unlink(text("%s/par", site.folder)), 0);
    restart();
    make_screen("'blind':false");
    sit("Cleo", 20);
    site_write("par", "");
    restart();
    await_at(OLGA, "/screens/1", "calibration.0.later_us", "10");
    assert_string_equal(scores(), "100");
}

static void assert_closed(const char *who, const char *path, const char *state)
{
    struct reply reply = get(who, path);
    assert_at(reply, "state", state);
    assert_at(reply, "text", "absent");
    assert_at(reply, "source", "absent");
    assert_at(reply, "hopper_source", "absent");
}

static void editorial_opens_to_a_solver_or_one_who_looks(NO_STATE)
{
    expect(404, ADA, "GET", EDITORIAL "?look=1", NULL);
    open_problem();
    assert_closed(NULL, EDITORIAL "?look=1", "signed_out");
    assert_closed(ADA, EDITORIAL, "unsolved");
    assert_at(get(ADA, EDITORIAL "?look=1"), "text", "Use wide loads.\n");
    await_at(BOB, EDITORIAL, "par.time_us", "10");
    send_time(BOB, 50);
    assert_contains(at(get(BOB, EDITORIAL), "source"), "gb_per_s");
    assert_contains(at(get(BOB, EDITORIAL), "hopper_source"), "7.25");
    assert_int_equal(unlink(text("%s/own/" SECRET "/solutions/hopper.accepted.cu", site.folder)),
                     0);
    assert_int_equal(unlink(text("%s/own/" SECRET "/editorial.md", site.folder)), 0);
    assert_int_equal(unlink(text("%s/own/" SECRET "/solutions/tuned.accepted.cu", site.folder)), 0);
    restart();
    assert_closed(ADA, EDITORIAL "?look=1", "none");
}

static void editorial_is_closed_to_whoever_is_in_an_event(NO_STATE)
{
    open_problem();
    send_time(ADA, 50);
    make_contest("'access':'roster'");
    expect(200, OLGA, "POST", "/contests/1/roster", "{'csv':'team,user name\\nA,ada'}");
    site_set_clock(START_MS);
    assert_closed(ADA, EDITORIAL "?look=1", "in_event");
    assert_closed(NULL, EDITORIAL "?look=1", "signed_out");
    assert_at(get(BOB, EDITORIAL "?look=1"), "state", "open");
    site_set_clock(END_MS);
    assert_at(get(ADA, EDITORIAL), "state", "open");

    make_screen("'blind':false");
    assert_closed(invite(2, "Cleo"), EDITORIAL "?look=1", "in_event");
}

static const char *bundled(const char *name)
{
    AUTO_BUFFER struct buffer file = {0};
    struct error err = {0};
    const char *path = keep(path_of_shared(text("problems/%s.accepted.cu", name)), free);
    assert_ok(file_read(path, &file, &err), err);
    return text("%s", file.data);
}

static const char *replaced(const char *source, const char *word, const char *with)
{
    const char *found = strstr(source, word);
    AUTO_BUFFER struct buffer changed = {0};
    assert_non_null(found);
    for (; found; source = found + strlen(word), found = strstr(source, word)) {
        buffer_printf(&changed, "%.*s%s", (int)(found - source), source, with);
    }
    return text("%s%s", changed.data, source);
}

static bool is_copy(const char *source, const char *original)
{
    return source_is_copy(source, original, LANGUAGE_CUDA);
}

static void copy_is_known_through_layout_comments_and_names(NO_STATE)
{
    const char *tuned = bundled("matmul/solutions/tuned");
    assert_true(is_copy(text("\xEF\xBB\xBF%s", replaced(tuned, "\n", "\r\n")), tuned));
    assert_true(is_copy(replaced(tuned, "//", "// mine:"), tuned));
    assert_true(is_copy(replaced(tuned, "TILE", "PIECE"), tuned));
    assert_false(is_copy(replaced(tuned, "128", "64"), tuned));
    assert_false(is_copy(replaced(tuned, "blockIdx.x", "blockIdx.z"), tuned));
    assert_false(is_copy("", tuned));

    const char *plain = bundled("vector-add/solutions/plain");
    assert_true(is_copy(replaced(plain, "    ", "\t"), plain));
    assert_false(is_copy(replaced(plain, "//", "// mine:"), plain));
    assert_true(source_is_copy("# Adds.\r\nc = a+b", "# Adds.\nc = a + b\n", LANGUAGE_TRITON));
    assert_false(source_is_copy("c = a // b", "c = a // b", LANGUAGE_TRITON));
}

static void copy_solves_the_problem_and_takes_no_record(NO_STATE)
{
    const char *board = "/problems/vector-add/leaderboard";
    site_write("board-jobs", "");
    restart();
    send_script(BOB, "vector-add", "{'result':{'time_us':20}}");
    await_at(NULL, board, "par.time_us", "10");
    const char *copy =
        text("/submissions/%s", at(post_file(ADA, bundled("vector-add/solutions/tuned")), "id"));
    assert_at(await(ADA, copy), "copy_of", "tuned");
    assert_at(get(NULL, copy), "standing.medal", "absent");
    struct reply shown = get(NULL, board);
    assert_string_equal(each(shown, "entries", "user"), "bob ada");
    assert_at(shown, "entries.1.copied", "true");
    assert_at(shown, "entries.0.confirming", "absent");
    assert_at(get(NULL, text("%s?language=cuda", board)), "entries.1.copied", "true");
    assert_string_equal(each(get(NULL, "/problems/vector-add/statistics"), "records", "user"),
                        "bob");
    assert_string_equal(each(get(NULL, "/ranking"), "entries", "records"), "1 0");
    assert_string_equal(points(), "75 50");
    assert_null(strstr(site_read("jobs"), "\"compare\""));

    send_script(ADA, "vector-add", "{'result':{'time_us':25}}");
    assert_at(get(NULL, board), "entries.1.medal", "bronze");

    site_write("toolchain", "13.1");
    restart();
    await_at(NULL, board, "entries.1.time_us", "25");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PAR_TEST(opening_a_problem_has_its_par_measured_once),
        PAR_TEST(medals_and_points_go_by_the_distance_from_par),
        PAR_TEST(par_is_never_worse_than_the_start),
        PAR_TEST(solution_that_fails_gives_no_par_and_is_tried_again_later),
        PAR_TEST(par_gives_way_to_a_person),
        PAR_TEST(screen_without_a_staff_time_uses_par_and_keeps_it),
        PAR_TEST(rejudge_brings_the_par_of_the_new_version),
        PAR_TEST(screen_that_was_sat_without_a_par_keeps_its_scores),
        PAR_TEST(editorial_opens_to_a_solver_or_one_who_looks),
        PAR_TEST(editorial_is_closed_to_whoever_is_in_an_event),
        FOLDER_TEST(copy_is_known_through_layout_comments_and_names),
        PAR_TEST(copy_solves_the_problem_and_takes_no_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
