// Judges a package's baseline.cu as a submission, so that one method times both. Only here does an
// executor load cuBLAS.
#include <string.h>

#include "base/memory.h"
#include "judge/jobs/jobs.h"
#include "judge/steps/steps.h"

// A submission that calls these by their own names still fails to load.
static const char blas_names[] =
    "#define cublasCreate_v2 warpjudge_cublasCreate_v2\n"
    "#define cublasDestroy_v2 warpjudge_cublasDestroy_v2\n"
    "#define cublasGemmEx warpjudge_cublasGemmEx\n"
    "#define cublasGemmStridedBatchedEx warpjudge_cublasGemmStridedBatchedEx\n"
    "#define cublasSgeam warpjudge_cublasSgeam\n"
    "#line 1\n";

static bool open_blas(struct judging *judging, struct service *executor, struct error *err)
{
    struct judge *judge = judging->judge;
    struct control_reply reply;
    judging->executor = executor;
    if (!service_start_with_libraries(executor, judge->driver_folder, judge->toolchain.root, err) ||
        !service_ask(executor, &(struct control_request){.call = CONTROL_OPEN_BLAS}, -1, &reply,
                     NULL, err)) {
        return false;
    }
    if (reply.outcome == CONTROL_VERDICT) {
        result_decide(&judging->result, VERDICT_UNSUPPORTED, "%s", reply.message);
        return true;
    }
    judging->result.baseline->version =
        string_format("%d.%d.%d", reply.version[0], reply.version[1], reply.version[2]);
    return true;
}

static bool judge_source(struct judging *judging, struct error *err)
{
    const struct job *asked = judging->job;
    AUTO_FREE char *source = string_format("%s%s", blas_names, asked->problem->baseline_source);
    struct job job = *asked;
    job.source = source;
    job.source_bytes = strlen(source);
    job.bundled = true;
    judging->job = &job;
    AUTO_PLAN struct plan plan = {0};
    plan_cases(judging, ALL_CASES, &plan);
    bool judged = steps_judge(judging, &plan, err);
    judging->job = asked;

    struct result *result = &judging->result;
    if (result->verdict == VERDICT_COMPILE_ERROR) {
        result_decide(result, VERDICT_UNSUPPORTED,
                      "The baseline does not compile with CUDA %s, whose %s may be missing or too "
                      "old.\n%s",
                      judging->judge->toolchain.version, asked->problem->baseline, result->message);
    }
    return judged && (result_is_decided(result) || !judging->time_doubted ||
                      error_set(err, ERROR_SYSTEM, "the baseline's time cannot be believed"));
}

bool job_baseline(struct judging *judging, struct error *err)
{
    const struct problem *problem = judging->job->problem;
    struct result *result = &judging->result;
    if (!problem->baseline) {
        result_decide(result, VERDICT_UNSUPPORTED, "%s has no baseline.", problem->slug);
        return true;
    }
    ENSURE(result->baseline)->name = string_copy(problem->baseline);
    if (judging->judge->device.emulated) {
        result_decide(result, VERDICT_UNSUPPORTED,
                      "A baseline is a time, and the emulator gives none.");
        return true;
    }
    struct service *usual = judging->executor;
    CLEANUP(service_stop) struct service own = {0};
    bool judged = (strcmp(problem->baseline, "cuBLAS") != 0 || open_blas(judging, &own, err)) &&
                  (result_is_decided(result) || judge_source(judging, err));
    judging->executor = usual;
    return judged;
}
