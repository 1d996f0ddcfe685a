#include "judge/round/round.h"

#include <math.h>

// The analyser is slower than the plain emulator, and has one thread.
#define ANALYSED_LIMIT_IN_CALLS 4

// Nobody is blamed for a crash or a hang until the GPU is seen to work. An executor that died under
// submitted code then died of that code.
static bool assign_blame(struct judging *judging, bool ran, struct call_outcome *outcome,
                         struct error *err)
{
    struct judge *judge = judging->judge;
    bool suspect =
        ran ? outcome->verdict == VERDICT_RUNTIME_ERROR || outcome->verdict == VERDICT_TIME_LIMIT
            : outcome->service_lost;
    if (!suspect || judge->device.emulated || !judging->slot->referee.helper) {
        return ran;
    }
    service_stop(judging->executor);
    if (!referee_probe(judging->slot, err)) {
        return false;
    }
    if (!ran) {
        call_decide(outcome, VERDICT_RUNTIME_ERROR,
                    "Your device code brought down the process that ran it. Look for a wild "
                    "pointer, or a printf whose arguments do not match its format.");
    }
    return true;
}

bool round_call(struct judging *judging, struct call *call, struct call_outcome *outcome,
                struct error *err)
{
    struct judge *judge = judging->judge;
    call->limit_ms = judge->call_limit_ms * (judging->analysed ? ANALYSED_LIMIT_IN_CALLS : 1);
    call->job_time = &judging->time;
    call->emulated = judge->device.emulated;
    call->observer = judging->observer;
    call->notes = &judging->result.notes;
    judging_occupy_cores(judging);
    if (!assign_blame(judging, call_run(judging->executor, call, outcome, err), outcome, err)) {
        return false;
    }
    if (outcome->verdict != VERDICT_ACCEPTED) {
        // A kernel may still be running, and the GPU is not free until it is gone.
        service_stop(judging->executor);
        result_decide(&judging->result, outcome->verdict, "%s", outcome->message);
    }
    if (outcome->line > 0) {
        ENSURE(judging->result.failure)->line = outcome->line;
    }
    return true;
}

void round_pass_arguments(const struct round *round, struct call *call)
{
    for (size_t i = 0; i < round->problem->argument_count; i++) {
        const struct argument *argument = &round->problem->arguments[i];
        const struct placement *at = &round->places[i];
        if (argument_is_array(argument)) {
            call->request.values[i].address = at->staged;
            round_add_region(&call->setup, at->staged, at->bytes, argument->name);
        } else {
            call->request.values[i] = round_scalar(round, i);
        }
    }
}

static bool call_solve(struct judging *judging, const struct round *round, bool timed,
                       struct call_outcome *outcome, struct error *err)
{
    struct call call = {
        .setup.timed = timed, .setup.analysed = judging->analysed, .setup.traced = judging->traced};
    round_pass_arguments(round, &call);
    return round_call(judging, &call, outcome, err);
}

// Plays the round again with zeroed outputs, to tell code that never clears them from code that is
// simply wrong. It can change nothing but the explanation.
static bool passes_with_zeros(const struct judging *judging, const struct round *round,
                              const struct ruling *first, bool *passes, struct error *err)
{
    const struct argument *wrong = &round->problem->arguments[first->wrong_argument];
    *passes = false;
    if (wrong->role != ROLE_OUTPUT || wrong->zeroed) {
        return true;
    }
    AUTO_JUDGING struct judging again = *judging;
    again.result = (struct result){0};
    again.analysed = again.traced = false;
    AUTO_OUTCOME struct call_outcome outcome = {0};
    struct ruling ruling = {0};
    // A review may have amended the right answer to suit the first attempt.
    bool ran =
        (!round->problem->reviews || referee_solve(judging->slot, round, err)) &&
        referee_stage(judging->slot, round, true, err) &&
        call_solve(&again, round, false, &outcome, err) &&
        (result_is_decided(&again.result) || referee_rule(judging->slot, round, &ruling, err));
    *passes = ran && ruling.wrong_argument < 0;
    return ran;
}

static bool check_answer(struct judging *judging, const struct round *round,
                         const struct call_outcome *outcome, struct error *err)
{
    struct ruling ruling;
    if (!referee_rule(judging->slot, round, &ruling, err)) {
        return false;
    }
    bool needs_zeros = false;
    if (ruling.wrong_argument < 0) {
        judging->tolerance_used = fmax(judging->tolerance_used, ruling.tolerance_used);
    } else if (outcome->refused_allocation[0]) {
        result_decide(&judging->result, VERDICT_MEMORY_LIMIT, "%s", outcome->refused_allocation);
    } else if (passes_with_zeros(judging, round, &ruling, &needs_zeros, err)) {
        wrong_answer_explain(judging, round, &ruling, needs_zeros);
    } else {
        return false;
    }
    return true;
}

static void name_the_case(struct result *result, const struct problem_case *chosen)
{
    enum verdict verdict = result->verdict;
    if (verdict == VERDICT_COMPILE_ERROR || verdict == VERDICT_CANCELLED ||
        verdict == VERDICT_UNSUPPORTED) {
        return;
    }
    ENSURE(result->failure)->case_name = string_copy(chosen->label);
    result_decide(result, verdict, "With %s%s: %s", chosen->label,
                  chosen->kind == CASE_EXAMPLE ? " (an example)" : "", result->message);
}

bool round_play(struct judging *judging, const struct round *round, struct round_measure *measure,
                struct error *err)
{
    struct result *result = &judging->result;
    AUTO_OUTCOME struct call_outcome outcome = {0};
    if (!referee_make_inputs(judging->slot, round, err) ||
        !referee_solve(judging->slot, round, err) ||
        !referee_stage(judging->slot, round, false, err) ||
        !call_solve(judging, round, measure != NULL, &outcome, err) ||
        (!result_is_decided(result) && !check_answer(judging, round, &outcome, err))) {
        return false;
    }
    bool first_round = judging->seeds_drawn == 1;
    if (outcome.output.bytes && (first_round || result_is_decided(result))) {
        result_set_output(result, &outcome.output, RESULT_OUTPUT_BYTES);
    }
    if (result_is_decided(result)) {
        name_the_case(result, round->chosen);
    } else if (measure) {
        *measure = (struct round_measure){outcome.time_ns, outcome.outside_ns,
                                          round->instance.bytes, round->instance.operations};
    }
    return true;
}

bool round_run(struct judging *judging, const struct problem_case *chosen,
               struct round_measure *measure, struct error *err)
{
    struct round round;
    return round_plan(judging->job->problem, chosen, judging_next_seed(judging), &round, err) &&
           round_play(judging, &round, measure, err);
}

bool round_rehearse(struct judging *judging, const struct round *round, int64_t limit_ms,
                    struct error *err)
{
    struct call call = {.limit_ms = limit_ms, .emulated = true};
    round_pass_arguments(round, &call);
    AUTO_OUTCOME struct call_outcome outcome = {0};
    bool ran = call_run(judging->executor, &call, &outcome, err);
    service_stop(judging->executor);
    return ran;
}
