// Any JSON, as a result and as a job. What is read must print as something that reads the same.
#include "base/file.h"
#include "protocol/job.h"
#include "protocol/result.h"
#include "tests/fuzz/fuzz.h"

// NULL where it is no result.
static cJSON *reprint_result(const cJSON *json)
{
    AUTO_RESULT struct result result = {0};
    return result_from_json(json, &result, &(struct error){0}) ? result_to_json(&result) : NULL;
}

static cJSON *reprint_job(const cJSON *json)
{
    AUTO_JOB struct job job = {0};
    return job_from_json(json, &job, &(struct error){0}) ? job_message(&job, 1) : NULL;
}

static void check_settles(cJSON *(*reprint)(const cJSON *), const cJSON *json)
{
    AUTO_JSON cJSON *once = reprint(json);
    if (once) {
        AUTO_JSON cJSON *twice = reprint(once);
        BUG_UNLESS(twice);
        AUTO_FREE char *first = json_print(once);
        AUTO_FREE char *second = json_print(twice);
        BUG_UNLESS(strcmp(first, second) == 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    AUTO_JSON cJSON *json = NULL;
    if (json_parse((const char *)data, bytes, &json, &(struct error){0})) {
        check_settles(reprint_result, json);
        check_settles(reprint_job, json);
    }
    return 0;
}

void fuzz_make_seeds(void)
{
    static const char *const seeds[] = {
        "{\"kind\":\"run\",\"problem\":\"sum\",\"source\":\"a\",\"sizes\":{\"N\":3},\"rivals\":["
        "\"b\"],\"debug\":true}",
        "{\"verdict\":\"wrong_answer\",\"failure\":{\"shape\":[2,3],\"map\":{\"rows\":1,\"cells\":["
        "0.5]}},\"notes\":[\"a\"]}",
        "{\"verdict\":\"accepted\",\"check\":{\"findings\":[{\"kind\":\"race\",\"thread\":[1,0,0],"
        "\"count\":9}]},"
        "\"comparison\":{\"entries\":[{\"verdict\":\"accepted\",\"ratio\":1}]}}",
    };
    for (size_t i = 0; i < ARRAY_COUNT(seeds); i++) {
        fuzz_seed(seeds[i], strlen(seeds[i]));
    }
    AUTO_BUFFER struct buffer recorded = {0};
    BUG_UNLESS(
        file_read("tests/inspection/recorded/few-blocks.json", &recorded, &(struct error){0}));
    fuzz_seed(recorded.data, recorded.bytes);
}
