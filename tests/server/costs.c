// The modelled cost on the emulator's boards.
#include "tests/server/harness.h"

#define BOARD "/problems/vector-add/leaderboard"
#define EMULATED "'backend':'emulator','device':'emulator'"

static const char *costing(int model, double units)
{
    return text(EMULATED ",'cost':{'model':%d,'units':%g,'case':'N=1'}", model, units);
}

static void cost_ranks_the_emulators_board_and_is_never_a_time(NO_STATE)
{
    const char *ada = sign_up("ada");
    solve(sign_up("old"), EMULATED);
    solve(ada, costing(1, 800));
    solve(sign_up("bob"), costing(1, 400));
    const char *best = solve(ada, costing(1, 400));
    solve(sign_up("cy"), costing(1, 401));
    solve(sign_up("odd"), costing(1, -5));
    struct reply board = get(ada, BOARD);
    assert_contains(at(board, "board.label"), "modelled cost");
    assert_string_equal(each(board, "entries", "user"), "bob ada cy old odd");
    assert_string_equal(each(board, "entries", "rank"), "1 1 3 4 5");
    assert_string_equal(each(board, "entries", "cost"), "400 400 401 absent absent");
    assert_at(get(NULL, best), "standing.previous_best_cost", "800");
    assert_at(get(NULL, best), "result.cost.units", "400");
    assert_string_equal(each(get(NULL, "/ranking"), "entries", "points"), "100 100 99.9 50 50");
    struct reply statistics = get(NULL, "/problems/vector-add/statistics");
    assert_at(statistics, "costs", "[400,400,401]");
    assert_string_equal(each(statistics, "cost_records", "user"), "ada bob");
    assert_at(statistics, "times_us", "[]");
    const char *const paths[] = {BOARD, best, "/users/ada", "/submissions", "/problems"};
    for (size_t i = 0; i < ARRAY_COUNT(paths); i++) {
        assert_null(strstr(get(ada, paths[i]).body, "_us\""));
    }
}

static void costs_of_different_models_never_mix(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *bob = sign_up("bob");
    const char *older = solve(ada, costing(1, 5));
    solve(bob, costing(2, 900));
    solve(bob, costing(1, 1));
    struct reply board = get(NULL, BOARD);
    assert_at(board, "board.cost_model", "2");
    assert_string_equal(each(board, "entries", "cost"), "900");
    assert_string_equal(each(board, "boards", "cost_model"), "2 1");
    assert_string_equal(each(get(NULL, BOARD "?board=1"), "entries", "cost"), "1 5");
    assert_at(get(ada, older), "result.cost.units", "5");
    assert_at(get(ada, older), "standing.board.cost_model", "1");
    assert_at(get(ada, older), "standing.rank", "2");
    assert_string_equal(each(get(NULL, "/problems/vector-add/statistics"), "cost_records", "cost"),
                        "900");
    solve(ada, costing(2, 700));
    assert_string_equal(each(get(NULL, BOARD), "entries", "cost"), "700 900");
}

static void cost_earns_points_only_while_nobody_has_a_time(NO_STATE)
{
    solve(sign_up("ada"), costing(1, 5));
    assert_at(get(NULL, "/ranking"), "entries.0.points", "100");
    const char *timed = solve(sign_up("bob"), "'cost':{'model':1,'units':1}");
    assert_null(strstr(get(NULL, timed).body, "cost"));
    assert_string_equal(each(get(NULL, "/ranking"), "entries", "points"), "100 50");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(cost_ranks_the_emulators_board_and_is_never_a_time),
        SITE_TEST(costs_of_different_models_never_mix),
        SITE_TEST(cost_earns_points_only_while_nobody_has_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
