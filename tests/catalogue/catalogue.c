#include "catalogue/catalogue.h"

#include <stdio.h>
#include <string.h>

#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "catalogue/instance.h"
#include "catalogue/scaffold.h"
#include "catalogue/written.h"
#include "protocol/language.h"
#include "tests/catalogue/fixture.h"

static void assert_cases_draw_in_order(const struct problem *problem)
{
    assert_int_equal(problem->cases[0].kind, CASE_EXAMPLE);
    assert_int_equal(problem->cases[problem->case_count - 1].kind, CASE_RANKED);
    for (const struct problem_case *at = problem->cases; at < problem->cases + problem->case_count;
         at++) {
        if (at->kind == CASE_EDGE && at[-1].kind != CASE_EXAMPLE) {
            assert_true(at[-1].kind == CASE_EDGE && at[-1].cost <= at->cost);
        }
        for (uint64_t seed = 0; seed < 20; seed++) {
            struct instance instance;
            struct error err;
            if (!instance_draw(problem, at, seed, &instance, &err)) {
                fail_msg("%s, %s: %s", problem->slug, at->label, err.message);
            }
        }
        for (size_t i = 0; at->pattern && i < problem->argument_count; i++) {
            if (case_writes_input(at, i)) {
                free(fixture_written(problem, at, i, 1));
            }
        }
    }
}

static void assert_opens_with_a_comment(const char *path)
{
    AUTO_BUFFER struct buffer source = {0};
    struct error err;
    assert_ok(file_read(path, &source, &err), err);
    const char *comment = language_of_path(path) == LANGUAGE_TRITON ? "# " : "// ";
    if (strncmp(buffer_text(&source), comment, strlen(comment)) != 0) {
        fail_msg("%s needs a first line that says what it does", path);
    }
}

static void assert_complete(const struct problem *problem)
{
    bool has[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < problem->solution_count; i++) {
        has[problem->solutions[i].verdict] = true;
        assert_opens_with_a_comment(problem->solutions[i].path);
    }
    if (!has[VERDICT_ACCEPTED] || !has[VERDICT_WRONG_ANSWER]) {
        fail_msg("%s needs a right solution and a wrong one", problem->slug);
    }
    AUTO_JSON cJSON *detail = problem_detail_json(problem);
    int hints = cJSON_GetArraySize(json_member(detail, "hints"));
    if (hints < 2 || hints > 3 || cJSON_GetArraySize(json_member(detail, "tags")) < 1) {
        fail_msg("%s needs two or three hints, and a tag", problem->slug);
    }
}

static size_t count_tagged(const struct catalogue *catalogue, const char *tag)
{
    size_t count = 0;
    for (size_t i = 0; i < catalogue->count; i++) {
        AUTO_JSON cJSON *summary = problem_summary_json(catalogue->problems[i]);
        const cJSON *tags = json_member(summary, "tags");
        for (const cJSON *own = tags->child; own; own = own->next) {
            count += strcmp(own->valuestring, tag) == 0;
        }
    }
    return count;
}

// A tag of its own is usually another spelling of one that exists.
static void assert_shares_its_tags(const struct catalogue *catalogue, const struct problem *problem)
{
    AUTO_JSON cJSON *summary = problem_summary_json(problem);
    for (const cJSON *tag = json_member(summary, "tags")->child; tag; tag = tag->next) {
        if (count_tagged(catalogue, tag->valuestring) < 2) {
            fail_msg("only %s has the tag %s", problem->slug, tag->valuestring);
        }
    }
}

static void every_bundled_problem_and_the_template_are_whole(void **state)
{
    const struct fixture *fixture = *state;
    CLEANUP(catalogue_free) struct catalogue catalogue = {0};
    struct error err;
    assert_ok(catalogue_load(fixture->parent, &catalogue, &err), err);
    assert_non_null(catalogue_find(&catalogue, "vector-add"));
    assert_non_null(catalogue_find(&catalogue, "sample"));
    assert_null(catalogue_find(&catalogue, "vector"));
    for (size_t i = 0; i < catalogue.count; i++) {
        const struct problem *problem = catalogue.problems[i];
        assert_true(i == 0 || strcmp(catalogue.problems[i - 1]->slug, problem->slug) < 0);
        assert_cases_draw_in_order(problem);
        assert_complete(problem);
        assert_shares_its_tags(&catalogue, problem);
    }
}

static void unknown_slug_names_the_nearest(NO_STATE)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    struct error err;
    assert_false(catalogue_load_one(NULL, "Vector_Add", &problem, &err));
    assert_int_equal(err.kind, ERROR_NOT_FOUND);
    assert_contains(err.message, "the nearest is vector-add");
    assert_false(catalogue_load_one(NULL, "../problems/sum", &problem, &err));
}

static void own_problem_cannot_shadow_a_bundled_one(void **state)
{
    const struct fixture *fixture = *state;
    AUTO_FREE char *shadow = string_format("%s/sum", fixture->parent);
    assert_int_equal(rename(fixture->folder, shadow), 0);
    struct catalogue catalogue;
    struct error err;
    assert_false(catalogue_load(fixture->parent, &catalogue, &err));
    assert_contains(err.message, "have the same slug");
}

static void new_problem_overwrites_nothing(void **state)
{
    const struct fixture *fixture = *state;
    struct error err;
    assert_false(scaffold_write(fixture->parent, "sample", &err));
    assert_int_equal(err.kind, ERROR_CONFLICT);
    assert_false(scaffold_write(fixture->parent, "sum", &err));
    assert_int_equal(err.kind, ERROR_CONFLICT);
    assert_false(scaffold_write(fixture->parent, "sample/inner", &err));
    assert_contains(err.message, "cannot name a problem");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(every_bundled_problem_and_the_template_are_whole),
        cmocka_unit_test(unknown_slug_names_the_nearest),
        FIXTURE_TEST(own_problem_cannot_shadow_a_bundled_one),
        FIXTURE_TEST(new_problem_overwrites_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
