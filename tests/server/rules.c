// The pure parts of contests and screens: access, scoring, sheets and similarity.
#include "server/accounts/rules.h"

#include "server/events/scoring.h"
#include "server/events/sheet.h"
#include "server/events/similarity.h"
#include "server/http/limiter.h"
#include "tests/server/harness.h"

#define ROWS 4

struct table {
    struct score_rules rules;
    struct cell cells[ROWS];
    int64_t last_id;
};

static void add(struct table *table, int row, int64_t minute, enum verdict verdict, double time_us)
{
    struct attempt attempt = {++table->last_id,
                              minute * MINUTE_MS,
                              true,
                              verdict,
                              verdict == VERDICT_ACCEPTED,
                              time_us,
                              0};
    score_attempt(&table->rules, &table->cells[row], &attempt);
}

static void add_finalist(struct table *table, int row, double median_us, double spread_us)
{
    add(table, row, 0, VERDICT_ACCEPTED, 1);
    for (int side = -1; side <= 1; side++) {
        score_round(&table->cells[row], &(struct attempt){table->last_id, 0, true, VERDICT_ACCEPTED,
                                                          true, median_us + side * spread_us, 0});
    }
}

// "entrant:rank:points:penalty" for each row.
static const char *finish(struct table *table)
{
    struct row rows[ROWS];
    for (int i = 0; i < ROWS; i++) {
        rows[i] = (struct row){.entrant_id = i, .cells = &table->cells[i]};
    }
    table->rules.problem_count = 1;
    score_finish(&table->rules, rows, ROWS);
    const char *told = "";
    for (int i = 0; i < ROWS; i++) {
        told = text("%s%d:%d:%g:%d ", told, (int)rows[i].entrant_id, rows[i].rank, rows[i].points,
                    (int)rows[i].penalty_minutes);
    }
    return told;
}

static void penalty_counts_only_own_mistakes_before_solving(NO_STATE)
{
    struct table table = {.rules = {.scoring = SCORING_SOLVED, .penalty_minutes = 20}};
    add(&table, 0, 1, VERDICT_WRONG_ANSWER, 0);
    add(&table, 0, 5, VERDICT_ACCEPTED, 0);
    add(&table, 0, 6, VERDICT_WRONG_ANSWER, 0);
    add(&table, 1, 7, VERDICT_JUDGE_ERROR, 0);
    add(&table, 1, 8, VERDICT_COMPILE_ERROR, 0);
    add(&table, 1, 24, VERDICT_ACCEPTED, 0);
    add(&table, 2, 25, VERDICT_ACCEPTED, 0);
    add(&table, 3, 26, VERDICT_TIME_LIMIT, 0);
    assert_string_equal(finish(&table), "1:1:1:24 0:2:1:25 2:2:1:25 3:4:0:0 ");
    assert_true(table.cells[0].best);
}

static void speed_is_against_the_best_that_was_fit_to_rank(NO_STATE)
{
    struct table table = {.rules.scoring = SCORING_SPEED};
    add(&table, 0, 1, VERDICT_ACCEPTED, 30);
    add(&table, 0, 2, VERDICT_ACCEPTED, 90);
    add(&table, 1, 3, VERDICT_ACCEPTED, 10);
    score_attempt(&table.rules, &table.cells[2],
                  &(struct attempt){.id = 9, .judged = true, .time_us = 1});
    assert_string_equal(finish(&table), "1:1:100:0 0:2:33.33:0 2:3:0:0 3:3:0:0 ");
}

static void ties_neither_chain_nor_can_be_bought(NO_STATE)
{
    struct table table = {.rules.scoring = SCORING_SPEED};
    add_finalist(&table, 0, 100, 1);
    add_finalist(&table, 1, 102, 1);
    add_finalist(&table, 2, 104, 1);
    add_finalist(&table, 3, 125, 100);
    assert_string_equal(finish(&table), "0:1:100:0 1:1:100:0 2:3:96.15:0 3:4:80:0 ");
}

static void entry_that_fails_a_round_loses_the_problem(NO_STATE)
{
    struct table table = {.rules.scoring = SCORING_SPEED};
    add_finalist(&table, 0, 50, 0);
    score_round(&table.cells[0], &(struct attempt){1, 0, true, VERDICT_WRONG_ANSWER, false, 0, 0});
    add_finalist(&table, 1, 100, 0);
    score_round(&table.cells[1], &(struct attempt){2, 0, true, VERDICT_JUDGE_ERROR, false, 0, 0});
    assert_string_equal(finish(&table), "1:1:100:0 0:2:0:0 2:2:0:0 3:2:0:0 ");
}

static void power_needs_both_role_and_place(NO_STATE)
{
    const enum power on_staff[ROLE_COUNT] = {[ROLE_REVIEWER] = POWER_REVIEW,
                                             [ROLE_ORGANISER] = POWER_MANAGE,
                                             [ROLE_ADMIN] = POWER_MANAGE};
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        struct user user = {.id = 1, .role = role};
        assert_int_equal(event_power(&user, true), on_staff[role]);
        assert_int_equal(event_power(&user, false), role == ROLE_ADMIN ? POWER_MANAGE : POWER_NONE);
        assert_int_equal(problem_is_visible(&(struct problem_facts){.staffed = true}, &user),
                         on_staff[role] != POWER_NONE);
        assert_int_equal(problem_is_visible(&(struct problem_facts){0}, &user),
                         on_staff[role] == POWER_MANAGE);
    }
}

static void stray_mark_does_not_change_the_delimiter(NO_STATE)
{
    const char *const sheets[][2] = {
        {"a,x\tx\nb,y\n", "x x y"},
        {"a,x;x\nb,y\n", "x;x y"},
        {"a;x,x,x\nb;y,y,y\n", "x,x,x y,y,y"},
        {"a,\"x;x\"\nb,\"y;\"\"y\"\"\"\n", "x;x y;\"y\""},
    };
    for (size_t i = 0; i < ARRAY_COUNT(sheets); i++) {
        AUTO_JSON cJSON *rows = NULL;
        struct error err = {0};
        assert_ok(sheet_parse(sheets[i][0], 2, &rows, &err), err);
        assert_string_equal(each((struct reply){.json = rows}, "", "cells.1"), sheets[i][1]);
    }
}

static void exported_text_never_starts_a_formula(NO_STATE)
{
    AUTO_BUFFER struct buffer sheet = {0};
    const char *const cells[] = {"=1+1", " @x", "a;-1", "\"q\"", "a-b"};
    for (size_t i = 0; i < ARRAY_COUNT(cells); i++) {
        sheet_put_text(&sheet, cells[i]);
    }
    assert_string_equal(sheet.data,
                        "\xEF\xBB\xBF\"'=1+1\",\" '@x\",\"a;'-1\",\"\"\"q\"\"\",\"a-b\"");
}

static void exported_text_has_no_control_character(NO_STATE)
{
    AUTO_BUFFER struct buffer sheet = {0};
    const char *const cells[] = {"a\x1B[2Jb", "\x7F\xC2\x9B=1", "\t\r\n+1", "\xC2\xA3\xC4\x9B"};
    for (size_t i = 0; i < ARRAY_COUNT(cells); i++) {
        sheet_put_text(&sheet, cells[i]);
    }
    assert_string_equal(sheet.data,
                        "\xEF\xBB\xBF\"a [2Jb\",\"  '=1\",\"   '+1\",\"\xC2\xA3\xC4\x9B\"");
}

static void disguise_does_not_hide_a_copy_and_the_starter_is_none(NO_STATE)
{
    const char *given =
        "extern \"C\" void solve(const float* A, const float* B, float* C, int N) {";
    const char *const kernels[] = {
        "",
        "__global__ void add(float* c, int n) {\nint i = blockIdx.x * blockDim.x + threadIdx.x;\n"
        "if (i < n) c[i] += 1.0f;\n}\n",
        "// mine\n/* all\nmine */ __global__ void plus(float *out,int len){int at=blockIdx.x*"
        "blockDim.x+threadIdx.x;if(at<len)out[at]+=2;}\n",
        "template <int T> struct Tile { float v[T]; };\nwhile (k--) { __syncthreads(); }\n"};
    struct likeness made[ARRAY_COUNT(kernels)];
    for (size_t i = 0; i < ARRAY_COUNT(kernels); i++) {
        likeness_make(text("%s%s", kernels[i], given), LANGUAGE_CUDA, i ? &made[0] : NULL,
                      &made[i]);
    }
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    likeness_add_matches(&made[1], &made[2], found);
    assert_at((struct reply){.json = found}, "matches",
              "[{\"a_first\":1,\"a_last\":4,\"b_first\":3,\"b_last\":3}]");
    assert_true(likeness_share(&made[1], &made[2]) == 1);
    assert_true(likeness_share(&made[1], &made[3]) == 0);
    for (size_t i = 0; i < ARRAY_COUNT(kernels); i++) {
        likeness_free(&made[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(penalty_counts_only_own_mistakes_before_solving),
        FOLDER_TEST(speed_is_against_the_best_that_was_fit_to_rank),
        FOLDER_TEST(ties_neither_chain_nor_can_be_bought),
        FOLDER_TEST(entry_that_fails_a_round_loses_the_problem),
        FOLDER_TEST(power_needs_both_role_and_place),
        FOLDER_TEST(stray_mark_does_not_change_the_delimiter),
        FOLDER_TEST(exported_text_never_starts_a_formula),
        cmocka_unit_test(exported_text_has_no_control_character),
        FOLDER_TEST(disguise_does_not_hide_a_copy_and_the_starter_is_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
