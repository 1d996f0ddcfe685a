#include "judge/steps/steps.h"

#include "judge/round/round.h"
#include "judge/round/timing.h"
#include "judge/steps/cost.h"

// Returns once the executor has its context. The emulator's launches none of the judge's kernels.
static bool load_support(struct judging *judging, struct error *err)
{
    const struct buffer *support = &judging->judge->support.device_code;
    return judging->judge->device.emulated ||
           service_ask_with(judging->executor,
                            &(struct control_request){.call = CONTROL_LOAD_SUPPORT}, support->data,
                            support->bytes, NULL, err);
}

static bool attach(struct judging *judging, struct error *err)
{
    struct control_request request = {.call = CONTROL_ATTACH,
                                      .reserve.staging_bytes = judging->slot->staging_bytes};
    return service_ask(judging->executor, &request, judging->slot->staging_fd, NULL, NULL, err);
}

bool steps_attach_executor(struct judging *judging, struct error *err)
{
    return load_support(judging, err) && attach(judging, err);
}

// Maps the rounds' memory in the referee, in a turn, and shares its staging area with the executor.
static bool share_memory(struct judging *judging, const struct plan *plan, struct error *err)
{
    return judging_take_turn(judging, err) &&
           (result_is_decided(&judging->result) || judging->slot->staging_fd >= 0 ||
            (referee_reserve(judging->slot, judging->job->problem, plan->cases,
                             plan->count + plan->later_count, plan->timed_count > 0,
                             &judging->slot->staging_bytes, &judging->slot->staging_fd, err) &&
             attach(judging, err)));
}

bool steps_set_up(struct judging *judging, const struct plan *plan, struct error *err)
{
    if (result_is_decided(&judging->result)) {
        return true;
    }
    struct judge *judge = judging->judge;
    const struct problem *problem = judging->job->problem;
    int64_t start_ms = clock_monotonic_ms();
    judging_report(judging, "compiling", 0, 1);
    AUTO_BUILD struct build submission = {0};
    AUTO_BUILD struct build reference = {0};
    plan_foresee(plan, judging);
    build_start_submission(&submission, judging);
    bool needs_reference = !referee_has_reference(judging->slot, problem);
    if (needs_reference) {
        build_start_reference(&reference, judge, problem);
    }
    // A job that is alone maps its memory while it compiles. Any other waits for its turn, or every
    // slot would hold a problem's arrays at once.
    if (!judging_start_runner_early(judging, err) || !load_support(judging, err) ||
        (judge->jobs == 1 && !share_memory(judging, plan, err))) {
        return false;
    }
    judging_end_turn(judging);
    if ((needs_reference && !(build_finish_own(&reference, err) &&
                              referee_load(judging->slot, problem, &reference.compilation, err))) ||
        !build_finish_submission(&submission, judging, err)) {
        return false;
    }
    JUDGING_END_STAGE(judging, compile, start_ms);
    start_ms = clock_monotonic_ms();
    int64_t waited_ms = judging->waited_ms;
    bool ready = result_is_decided(&judging->result) ||
                 (judging_load(judging, &submission.compilation, NULL, err) &&
                  share_memory(judging, plan, err));
    JUDGING_END_STAGE(judging, start, start_ms + judging->waited_ms - waited_ms);
    return ready;
}

bool steps_restart_executor(struct judging *judging, struct error *err)
{
    if (judging->executor->helper) {
        return true;
    }
    // The judge has kept the recent compilation.
    AUTO_BUILD struct build submission = {0};
    build_start_submission(&submission, judging);
    if (!slot_ensure_executor(judging->slot, err)) {
        return false;
    }
    judging->slot->executor_used = true;
    return steps_attach_executor(judging, err) &&
           build_finish_submission(&submission, judging, err) &&
           (result_is_decided(&judging->result) ||
            judging_load(judging, &submission.compilation, NULL, err));
}

bool steps_check(struct judging *judging, const struct plan *plan, struct error *err)
{
    if (result_is_decided(&judging->result)) {
        return true;
    }
    int64_t start_ms = clock_monotonic_ms();
    BUG_UNLESS(plan->count > 0);
    int total = (int)plan->count * (1 + judging->job->extra_passes);
    while (judging->cases_passed < total && !result_is_decided(&judging->result)) {
        judging_report(judging, "checking", judging->cases_passed, total);
        if (!round_run(judging, plan->cases[judging->cases_passed % plan->count], NULL, err)) {
            return false;
        }
        judging->cases_passed += !result_is_decided(&judging->result);
    }
    struct result_cases *counts = ENSURE(judging->result.cases);
    SET(counts, passed, judging->cases_passed);
    SET(counts, total, total);
    JUDGING_END_STAGE(judging, check, start_ms);
    return true;
}

bool steps_measure(struct judging *judging, const struct plan *plan, struct error *err)
{
    if (!result_is_decided(&judging->result) && plan->timed_count) {
        int64_t start_ms = clock_monotonic_ms();
        if (!timing_run(judging, plan->cases + plan->count - plan->timed_count, plan->timed_count,
                        err)) {
            return false;
        }
        JUDGING_END_STAGE(judging, time, start_ms);
    }
    return result_is_decided(&judging->result) || !plan->has_cost ||
           costing_run(judging, plan, err);
}

void steps_accept(struct judging *judging, const struct plan *plan)
{
    struct result *result = &judging->result;
    if (result_is_decided(result)) {
        return;
    }
    SET(result, tolerance_used, round_to_digits(judging->tolerance_used, 3));
    SET(result, ranked, false);
    if (plan->count == 1) {
        result_say(result, "Passed %s", plan->cases[0]->label);
    } else {
        result_say(result, "Passed %zu cases", plan->count + judging->later_cases_passed);
    }
    if (judging->judge->device.emulated) {
        result_say(result, " on the emulator, which gives no time.");
    } else if (result->has_time_us) {
        result_say(result, ", and ran in %.10g µs.", result->time_us);
    } else {
        result_say(result, ".");
    }
    if (result->cases && result->cases->left_out.count) {
        result_say(result, " It left out %zu that only a GPU can run.",
                   result->cases->left_out.count);
    }
    if (judging->time_doubted) {
        result_say(result, "\nThe time is not ranked: it is less than the judge saw from outside, "
                           "or than this GPU's memory allows. Another program may be using the "
                           "GPU; submit again.");
    }
}

bool steps_judge(struct judging *judging, const struct plan *plan, struct error *err)
{
    if (!steps_set_up(judging, plan, err) || !steps_check(judging, plan, err) ||
        !steps_measure(judging, plan, err)) {
        return false;
    }
    steps_accept(judging, plan);
    return true;
}
