#include "protocol/examination.h"

bool result_wants_examining(enum job_kind kind, const struct result *result)
{
    enum verdict verdict = result->verdict;
    if (verdict == VERDICT_ACCEPTED) {
        return kind == JOB_SUBMIT;
    }
    return (kind == JOB_SUBMIT || kind == JOB_RUN) && result->failure &&
           result->failure->case_name &&
           (verdict == VERDICT_WRONG_ANSWER || verdict == VERDICT_RUNTIME_ERROR ||
            verdict == VERDICT_TIME_LIMIT);
}

cJSON *result_for_examining(const struct result *result)
{
    struct result_failure failure = {0};
    if (result->failure) {
        failure.case_name = result->failure->case_name;
        failure.round = result->failure->round;
    }
    return result_to_json(
        &(struct result){.verdict = result->verdict, .seed = result->seed, .failure = &failure});
}
