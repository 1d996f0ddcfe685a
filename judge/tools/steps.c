#include "judge/tools/steps.h"

#include "base/log.h"

bool tool_job_begin(struct judging *judging, enum tool_kind kind, struct tool *tool)
{
    struct result *result = &judging->result;
    struct error why;
    struct sandbox_choice sandbox;
    bool found = tool_locate(kind, &judging->judge->toolchain, tool, &why);
    if (judging->judge->device.emulated) {
        result_decide(result, VERDICT_UNSUPPORTED,
                      "%s needs a GPU, and this judge has the emulator. Analyse finds scattered "
                      "accesses, bank conflicts and races without one, and `warpjudge export` "
                      "writes a program for a machine that has one.",
                      tool->title);
    } else if (!found) {
        result_decide(result, VERDICT_UNSUPPORTED, "%s", why.message);
    } else if (sandbox_choose(&sandbox, &why) && sandbox.back_end != SANDBOX_NAMESPACES) {
        result_decide(result, VERDICT_UNSUPPORTED,
                      "%s needs a box with a /tmp and a /proc of its own, which Landlock cannot "
                      "make. The operator can allow user namespaces; until then, `warpjudge "
                      "export` writes a program that you can run under it yourself.",
                      tool->title);
    }
    return !result_is_decided(result);
}

bool tool_job_judge(struct judging *judging, const struct plan *plan, struct error *err)
{
    struct result *result = &judging->result;
    if (!steps_set_up(judging, plan, err) || !steps_check(judging, plan, err)) {
        return false;
    }
    if (!result_is_decided(result) && plan->count == 1) {
        result_say(result, "Passed %s.", plan->cases[0]->label);
    } else if (!result_is_decided(result)) {
        result_say(result, "Passed %zu cases.", plan->count);
    }
    return true;
}

char *tool_job_explain_trouble(const char *title, const struct watched *watched)
{
    // Our errors may name the host's paths.
    bool ours = watched->trouble.kind != ERROR_NONE;
    if (ours) {
        log_warning("%s did not finish: %s", title, watched->trouble.message);
    }
    const char *reason =
        ours ? "it stopped unexpectedly. The judge's log says why." : watched->trouble.message;
    return watched->ending == VERDICT_TIME_LIMIT
               ? string_format(
                     "%s, which slows kernels greatly and runs them one at a time, did not "
                     "finish %s. Choose smaller sizes.",
                     title, watched->last.chosen->label)
               : string_format("%s did not finish: %s", title, reason);
}

// What the profiler prints where no solution could be profiled, and the remedy.
static const struct {
    const char *sign;
    const char *remedy;
} refusals[] = {
    {"ERR_NVGPUCTRPERM",
     "The GPU's driver keeps its performance counters for administrators (ERR_NVGPUCTRPERM), and a "
     "judge's boxes never run as one. The operator can put `options nvidia "
     "NVreg_RestrictProfilingToAdminUsers=0` in a file under /etc/modprobe.d, and reboot."},
    {"driver resource was unavailable",
     "Another program, such as DCGM or a profiler, holds the GPU's performance counters. Try "
     "again; the operator can pause DCGM with `dcgmi profile --pause`."},
    {"Profiling is not supported on",
     "This Nsight Compute cannot profile this GPU. The operator can install a release that "
     "supports it; a virtual GPU must also have profiling turned on."},
    {"driver is not compatible",
     "This Nsight Compute does not work with the GPU's driver. The operator can install the "
     "release that came with the driver's version of CUDA."},
};

const char *profiling_explain_refusal(const char *printed)
{
    for (size_t i = 0; i < ARRAY_COUNT(refusals); i++) {
        if (strstr(printed, refusals[i].sign)) {
            return refusals[i].remedy;
        }
    }
    return NULL;
}
