#include "server/site/tracks.h"

#include <stdlib.h>

#include "base/paths.h"
#include "tests/server/harness.h"

static struct error err;

// Loads the steps against a catalogue of one problem, "sum".
static bool load_steps(const char *steps, cJSON **tracks)
{
    site_write("a.cu", "// a kernel");
    const char *path = text("%s/a.cu", site.folder);
    const struct problem_solution solutions[] = {
        {"ladder-10-one-pass", path, VERDICT_ACCEPTED},
        {"ladder-2-shared-memory", path, VERDICT_ACCEPTED},
        {"ladder-3-racy", path, VERDICT_WRONG_ANSWER},
        {"plain", path, VERDICT_ACCEPTED},
    };
    struct problem sum = {.slug = "sum",
                          .title = "Sum",
                          .solutions = solutions,
                          .solution_count = ARRAY_COUNT(solutions)};
    struct catalogue catalogue = {.problems = (struct problem *[]){&sum}, .count = 1};
    site_write("tracks.json",
               text("[{\"slug\":\"t\",\"title\":\"T\",\"summary\":\"\",\"steps\":[%s]}]", steps));
    return tracks_load(text("%s/tracks.json", site.folder), &catalogue, tracks, &err);
}

static void ladder_becomes_steps_in_the_order_of_its_rungs(NO_STATE)
{
    AUTO_JSON cJSON *tracks = NULL;
    assert_ok(load_steps("{\"problem\":\"sum\"},{\"problem\":\"sum\",\"ladder\":true}", &tracks),
              err);
    struct reply loaded = {.json = tracks};
    assert_string_equal(each(loaded, "0.steps", "title"), "Sum Shared memory One pass");
    assert_at(loaded, "0.steps.1.source", "// a kernel");
}

static void missing_problem_is_skipped_and_missing_solution_is_named(NO_STATE)
{
    AUTO_JSON cJSON *tracks = NULL;
    assert_false(load_steps("{\"problem\":\"sum\",\"solution\":\"plane\"}", &tracks));
    assert_contains(err.message, "tracks.json: track t: sum has no solution \"plane\"");
    assert_ok(load_steps("{\"problem\":\"other\"}", &tracks), err);
    assert_int_equal(cJSON_GetArraySize(tracks), 0);
}

static bool is_on_a_track(const cJSON *tracks, const char *slug)
{
    const cJSON *track = NULL;
    cJSON_ArrayForEach (track, tracks) {
        for (const cJSON *step = json_member(track, "steps")->child; step; step = step->next) {
            if (strcmp(json_string_or(step, "problem", ""), slug) == 0) {
                return true;
            }
        }
    }
    return false;
}

static void bundled_tracks_lead_through_every_problem_and_each_step_has_text(NO_STATE)
{
    CLEANUP(catalogue_free) struct catalogue catalogue = {0};
    AUTO_JSON cJSON *tracks = NULL;
    assert_ok(catalogue_load(NULL, &catalogue, &err), err);
    assert_ok(
        tracks_load(keep(path_of_shared("problems/tracks.json"), free), &catalogue, &tracks, &err),
        err);
    assert_true(catalogue.count > 0);
    for (size_t i = 0; i < catalogue.count; i++) {
        if (!is_on_a_track(tracks, catalogue.problems[i]->slug)) {
            fail_msg("%s is on no track", catalogue.problems[i]->slug);
        }
    }
    const cJSON *track = NULL;
    cJSON_ArrayForEach (track, tracks) {
        for (const cJSON *step = json_member(track, "steps")->child; step; step = step->next) {
            if (!*json_string_or(step, "text", "")) {
                fail_msg("the step \"%s\" has no text", json_string_or(step, "title", ""));
            }
        }
    }
}

static void bundled_track_shows_source_and_progress(NO_STATE)
{
    const char *ada = sign_up("ada");
    solve(ada, "");
    struct reply list = get(ada, "/tracks");
    assert_at(list, "tracks.0.steps.0.solved", "true");
    assert_at(list, "tracks.0.steps.1.solved", "false");
    assert_at(list, "tracks.0.steps.0.source", "absent");
    assert_contains(at(get(NULL, "/tracks/first-kernels"), "steps.0.source"), "__global__");
    expect(404, NULL, "GET", "/tracks/nope", NULL);
}

static void step_has_the_callers_submission_of_its_source(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *grace = sign_up("grace");
    solve(ada, "");
    assert_at(get(ada, "/tracks"), "tracks.0.steps.0.attempt", "absent");
    const char *source = at(get(NULL, "/tracks/first-kernels"), "steps.0.source");
    const char *id = at(post_file(ada, source), "id");
    assert_at(get(ada, "/tracks"), "tracks.0.steps.0.attempt.id", id);
    assert_at(get(ada, "/tracks/first-kernels"), "steps.0.attempt.id", id);
    assert_at(get(grace, "/tracks"), "tracks.0.steps.0.attempt", "absent");
    assert_at(get(NULL, "/tracks"), "tracks.0.steps.0.attempt", "absent");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(ladder_becomes_steps_in_the_order_of_its_rungs),
        FOLDER_TEST(missing_problem_is_skipped_and_missing_solution_is_named),
        FOLDER_TEST(bundled_tracks_lead_through_every_problem_and_each_step_has_text),
        SITE_TEST(bundled_track_shows_source_and_progress),
        SITE_TEST(step_has_the_callers_submission_of_its_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
