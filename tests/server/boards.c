#include "tests/server/harness.h"

#define BOARD "/problems/vector-add/leaderboard"
#define EMULATED "'backend':'emulator','device':'emulator'"

static void board_has_each_persons_best(NO_STATE)
{
    assert_at(get(NULL, BOARD), "entries", "[]");
    const char *ada = sign_up("ada");
    const char *bob = sign_up("bob");
    const char *cy = sign_up("cy");
    solve(ada, "'time_us':30");
    solve(bob, "'time_us':20.5");
    solve(ada, "'time_us':12");
    solve(ada, "'time_us':40");
    solve(cy, "'time_us':20.5");
    solve(cy, "'time_us':1,'verdict':'wrong_answer'");
    solve(cy, "'time_us':1,'ranked':false");
    struct reply board = get(cy, BOARD);
    assert_string_equal(each(board, "entries", "user"), "ada bob cy");
    assert_string_equal(each(board, "entries", "time_us"), "12 20.5 20.5");
    assert_string_equal(each(board, "entries", "rank"), "1 2 2");
    assert_at(board, "me.rank", "2");
    assert_at(board, "board.label", "Test GPU, CUDA 13.0");
    struct reply page = get(NULL, BOARD "?limit=1&offset=1");
    assert_string_equal(each(page, "entries", "rank"), "2");
    assert_at(page, "total", "3");
    assert_refused(call(NULL, "GET", BOARD "?limit=0", NULL), 400, "\"limit\"");
}

static void times_inside_the_noise_tie_in_ranks_points_and_records(NO_STATE)
{
    const char *ada = sign_up("ada");
    solve(ada, "'time_us':100.4");
    solve(sign_up("bob"), "'time_us':100");
    solve(sign_up("cy"), "'time_us':100.8");
    struct reply board = get(NULL, BOARD);
    assert_string_equal(each(board, "entries", "user"), "bob ada cy");
    assert_string_equal(each(board, "entries", "rank"), "1 1 3");
    assert_string_equal(each(board, "entries", "tied"), "true true absent");
    assert_at(get(NULL, BOARD "?offset=1"), "entries.0.rank", "1");
    assert_at(get(NULL, solve(ada, "'time_us':100.45")), "standing.rank", "1");
    struct reply ranking = get(NULL, "/ranking");
    assert_string_equal(each(ranking, "entries", "user"), "ada bob cy");
    assert_string_equal(each(ranking, "entries", "points"), "100 100 99.6");
    assert_string_equal(each(ranking, "entries", "records"), "1 1 0");
    assert_at(get(NULL, "/users/ada"), "solved.0.tied", "true");
    assert_string_equal(each(get(NULL, "/problems/vector-add/statistics"), "records", "user"),
                        "ada");
}

static void every_reader_sees_each_change_at_once_and_only_their_own_row(NO_STATE)
{
    const char *admin = sign_up_admin();
    const char *ada = sign_up("ada");
    const char *bob = sign_up("bob");
    const char *record = solve(ada, "'time_us':30");
    const char *entry = solve(ada, "'time_us':20");
    solve(bob, "'time_us':25");
    assert_at(get(ada, BOARD), "me.user", "ada");
    assert_at(get(bob, BOARD), "me.user", "bob");
    assert_at(get(NULL, BOARD), "me", "absent");
    expect(204, ada, "PUT", text("%s/publication", entry), "{}");
    assert_at(get(NULL, BOARD), "entries.0.published", "true");
    const char *statistics = "/problems/vector-add/statistics";
    assert_string_equal(each(get(NULL, statistics), "records", "time_us"), "30 20");
    expect(204, admin, "PUT", text("/admin%s/disqualification", record), "{'reason':'copied'}");
    assert_string_equal(each(get(NULL, statistics), "records", "time_us"), "20");
    assert_at(get(NULL, "/ranking"), "total", "2");
    expect(204, ada, "DELETE", "/account", "{'password':'" PASSWORD "'}");
    assert_string_equal(each(get(NULL, BOARD), "entries", "user"), "bob");
    assert_string_equal(each(get(NULL, statistics), "records", "user"), "bob");
    assert_string_equal(each(get(NULL, "/ranking"), "entries", "points"), "100");
    assert_at(get(NULL, "/problems/vector-add"), "solvers", "1");
}

static void boards_never_mix_devices_toolchains_or_versions(NO_STATE)
{
    const char *ada = sign_up("ada");
    solve(ada, "'time_us':50");
    solve(ada, "'time_us':1,'problem_version':'old'");
    solve(ada, "'time_us':2,'device':'Other GPU'");
    solve(ada, "'time_us':3,'toolchain':'12.4'");
    struct reply shown = get(NULL, BOARD);
    assert_string_equal(each(shown, "entries", "time_us"), "50");
    assert_string_equal(each(shown, "boards", "current"), "true true true false");
    const char *times[] = {"50", "3", "2", "1"};
    for (int i = 0; i < 4; i++) {
        const char *path = text(BOARD "?board=%s", at(shown, text("boards.%d.id", i)));
        assert_string_equal(each(get(NULL, path), "entries", "time_us"), times[i]);
    }
    assert_refused(call(NULL, "GET", BOARD "?board=5", NULL), 404, "no such");
}

static void emulator_has_its_own_board_without_times(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *first = solve(ada, EMULATED ",'time_us':9");
    solve(sign_up("bob"), EMULATED ",'time_us':1");
    solve(ada, EMULATED);
    struct reply board = get(NULL, BOARD);
    assert_contains(at(board, "board.label"), "Emulator");
    assert_at(board, "board.timed", "false");
    assert_string_equal(each(board, "entries", "user"), "ada bob");
    assert_null(strstr(board.body, "time_us"));
    assert_at(get(ada, first), "time_us", "absent");
    assert_at(get(ada, first), "result.time_us", "absent");
}

static void only_author_and_admins_see_private_parts(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *entry = solve(ada, "'compiler_output':'private','new_member':'private'");
    const char *wrong = solve(ada, "'verdict':'wrong_answer'");
    const char *insiders[] = {ada, sign_up_admin()};
    const char *outsiders[] = {sign_up("bob"), NULL};
    for (size_t i = 0; i < 2; i++) {
        assert_contains(at(get(insiders[i], entry), "source"), "compiler_output");
        assert_at(get(insiders[i], wrong), "message", "private message");
        struct reply seen = get(outsiders[i], entry);
        assert_at(seen, "result.time_us", "10");
        assert_null(strstr(seen.body, "private"));
        expect(404, outsiders[i], "GET", wrong, NULL);
    }
}

static void progress_leaves_out_our_faults_and_runs(NO_STATE)
{
    const char *ada = sign_up("ada");
    await(ada, submit(ada, "{'faults':3}"));
    await(ada, submit_with(ada, "'problem':'vector-add','kind':'run'", "code"));
    assert_at(get(ada, "/problems/vector-add"), "progress", "{\"state\":\"new\",\"attempts\":0}");
    solve(ada, "'verdict':'time_limit'");
    assert_at(get(ada, "/problems/vector-add"), "progress.state", "attempted");
    solve(ada, "");
    assert_contains(
        get(ada, "/problems").body,
        "\"solvers\":1,\"progress\":{\"state\":\"solved\",\"attempts\":2,\"best_us\":10}");
    assert_at(get(NULL, "/problems/vector-add"), "progress", "absent");
}

static void every_problem_has_its_page(NO_STATE)
{
    struct reply list = get(NULL, "/problems");
    int count = cJSON_GetArraySize(json_member(list.json, "problems"));
    assert_true(count > 0);
    for (int i = 0; i < count; i++) {
        const char *path = text("/problems/%s", at(list, text("problems.%d.slug", i)));
        assert_contains(at(get(NULL, path), "starter"), "solve(");
    }
    assert_refused(call(NULL, "GET", "/problems/nope", NULL), 404, "no problem \"nope\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(board_has_each_persons_best),
        SITE_TEST(times_inside_the_noise_tie_in_ranks_points_and_records),
        SITE_TEST(every_reader_sees_each_change_at_once_and_only_their_own_row),
        SITE_TEST(boards_never_mix_devices_toolchains_or_versions),
        SITE_TEST(emulator_has_its_own_board_without_times),
        SITE_TEST(only_author_and_admins_see_private_parts),
        SITE_TEST(progress_leaves_out_our_faults_and_runs),
        SITE_TEST(every_problem_has_its_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
