#include "tests/judge/fixture.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "catalogue/catalogue.h"
#include "tests/records.h"

int fixture_open_judge(void **state)
{
    struct judge_settings settings = {.device = getenv("WARPJUDGE_TEST_DEVICE") ?: "auto"};
    struct judge *judge = NULL;
    struct error err;
    assert_ok(judge_open(&settings, &judge, &err), err);
    *state = judge;
    return 0;
}

int fixture_close_judge(void **state)
{
    struct judge *judge = *state;
    judge_close(&judge);
    return 0;
}

#define EXIT_SKIPPED 77

static bool skipped;

void skip_unless(bool possible)
{
    if (!possible) {
        skipped = true;
        skip();
    }
}

void skip_without_gpu(const struct judge *judge)
{
    skip_unless(!judge->device.emulated);
}

int fixture_main(const char *choice, const struct CMUnitTest *any, size_t any_count,
                 const struct CMUnitTest *gpu, size_t gpu_count)
{
    bool only_any = strcmp(choice, "any") == 0;
    bool only_gpu = strcmp(choice, "gpu") == 0;
    cmocka_set_test_filter(only_any || only_gpu ? "*" : choice);
    int failures = 0;
    if (!only_gpu) {
        failures +=
            _cmocka_run_group_tests("any", any, any_count, fixture_open_judge, fixture_close_judge);
    }
    if (!only_any) {
        failures +=
            _cmocka_run_group_tests("gpu", gpu, gpu_count, fixture_open_judge, fixture_close_judge);
    }
    if (failures) {
        return EXIT_FAILURE;
    }
    return only_gpu && skipped ? EXIT_SKIPPED : EXIT_SUCCESS;
}

char *fixture_read(const char *relative_path)
{
    AUTO_FREE char *path = path_of_shared(relative_path);
    struct buffer text = {0};
    struct error err;
    assert_ok(file_read(path, &text, &err), err);
    return buffer_take(&text);
}

cJSON *fixture_judge(struct judge *judge, const char *slug, const char *source, struct job job,
                     const struct job_observer *observer)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    struct error err;
    assert_ok(!slug || catalogue_load_one(NULL, slug, &problem, &err), err);
    job.problem = problem;
    job.source = source;
    job.source_bytes = strlen(source);
    return AS_JSON(result, judge_run(judge, &job, observer));
}

void assert_verdict(const cJSON *result, const char *verdict)
{
    if (strcmp(json_string_or(result, "verdict", ""), verdict) != 0) {
        fail_msg("wanted %s, and got %s: %s\n%s%s", verdict, json_string_or(result, "verdict", ""),
                 json_string_or(result, "message", ""),
                 json_string_or(result, "compiler_output", ""),
                 json_string_or(result, "stdout", ""));
    }
}
