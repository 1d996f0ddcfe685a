#include "judge/jobs/tool_steps.h"
#include "base/log.h"
#include "base/memory.h"

void tool_job_begin(struct judging *judging, enum tool_kind kind, struct tool *tool,
                    struct problem_case *own)
{
    const struct job *job = judging->job;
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
    } else if (job->sizes) {
        job_choose_own_sizes(judging, own);
    }
}

bool tool_job_judge(struct judging *judging, const struct problem_case *const *cases, size_t count,
                    struct error *err)
{
    struct result *result = &judging->result;
    if (!job_set_up(judging, cases, count, err)) {
        return false;
    }
    if (result_is_decided(result)) {
        return true;
    }
    if (!job_check_cases(judging, cases, count, err)) {
        return false;
    }
    if (!result_is_decided(result) && count == 1) {
        buffer_printf(&result->message, "Passed %s.", cases[0]->label);
    } else if (!result_is_decided(result)) {
        buffer_printf(&result->message, "Passed %zu cases.", count);
    }
    return true;
}

void tool_job_add_trouble(cJSON *object, const char *title, const struct watched *watched)
{
    // Our errors may name the host's paths.
    bool ours = watched->trouble.kind != ERROR_NONE;
    if (ours) {
        log_warning("%s did not finish: %s", title, watched->trouble.message);
    }
    const char *reason =
        ours ? "it stopped unexpectedly. The judge's log says why." : watched->trouble.message;
    AUTO_FREE char *text =
        watched->ending == VERDICT_TIME_LIMIT
            ? string_format("%s, which slows kernels greatly and runs them one at a time, did not "
                            "finish %s. Choose smaller sizes.",
                            title, watched->last.chosen->label)
            : string_format("%s did not finish: %s", title, reason);
    json_add_text(object, "incomplete", text);
}
