#include "judge/round/round.h"

#include <math.h>

#include "base/address_space.h"

// For the analyser, which is slower than the plain emulator and has one thread, and a large case.
#define SLOW_LIMIT_IN_CALLS 4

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
    call->limit_ms =
        judge->call_limit_ms *
        (judging->analysed || judging->in_large_case || call->tunes ? SLOW_LIMIT_IN_CALLS : 1);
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
    call->instance = &round->instance;
    call->setup.poison = round->poison;
    call->setup.schedule = round->schedule;
    for (size_t i = 0; i < round->problem->argument_count; i++) {
        const struct argument *argument = &round->problem->arguments[i];
        const struct placement *at = &round->places[i];
        if (argument_is_array(argument)) {
            call->request.values[i].address = at->staged;
            round_add_region(&call->setup, at->staged, at->bytes, argument->name);
            struct region *region = &call->setup.regions[call->setup.region_count - 1];
            region->read_only = argument_is_read_only(argument);
            region->echoed = round->echoes && region->read_only;
            region->unset = argument->role == ROLE_OUTPUT && !argument->zeroed;
            region->element_bytes = element_describe(argument->type)->bytes;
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

static bool check_answer(struct judging *judging, const struct round *round,
                         const struct call_outcome *outcome, struct error *err)
{
    struct changed_input changed;
    struct ruling ruling;
    if (!referee_find_change(judging->slot, round, &changed, err) ||
        !referee_rule(judging->slot, round, &ruling, err)) {
        return false;
    }
    if (judging->job->kind == JOB_RUN &&
        (judging->seeds_drawn == 1 || ruling.wrong_argument >= 0)) {
        result_free(&(struct result){.outputs = TAKE(judging->result.outputs)});
        if (!outputs_read(judging->slot, round, ENSURE(judging->result.outputs), err)) {
            return false;
        }
    }
    if (ruling.wrong_argument >= 0 && outcome->refused_allocation[0]) {
        result_decide(&judging->result, VERDICT_MEMORY_LIMIT, "%s", outcome->refused_allocation);
    } else if (changed.argument >= 0) {
        wrong_answer_explain_change(judging, round, changed);
    } else if (ruling.wrong_argument >= 0) {
        wrong_answer_explain(judging, round, &ruling);
    } else {
        judging->tolerance_used = fmax(judging->tolerance_used, ruling.tolerance_used);
    }
    return true;
}

void round_name_the_case(struct result *result, const struct problem_case *chosen)
{
    enum verdict verdict = result->verdict;
    if (verdict == VERDICT_COMPILE_ERROR || verdict == VERDICT_CANCELLED ||
        verdict == VERDICT_UNSUPPORTED) {
        return;
    }
    ENSURE(result->failure)->case_name = string_copy(chosen->label);
    result_decide(result, verdict, "With %s%s: %s", chosen->label,
                  chosen->kind == CASE_EXAMPLE && chosen->input_formulas ? " (an example)" : "",
                  result->message);
}

bool round_play(struct judging *judging, const struct round *round, struct round_measure *measure,
                struct error *err)
{
    struct result *result = &judging->result;
    AUTO_OUTCOME struct call_outcome outcome = {0};
    if (!referee_make_inputs(judging->slot, round, err) ||
        !referee_solve(judging->slot, round, err) || !referee_stage(judging->slot, round, err) ||
        !call_solve(judging, round, measure != NULL, &outcome, err) ||
        (!result_is_decided(result) && !check_answer(judging, round, &outcome, err))) {
        return false;
    }
    bool first_round = judging->seeds_drawn == 1;
    if (outcome.output.bytes && (first_round || result_is_decided(result))) {
        result_set_output(result, &outcome.output, RESULT_OUTPUT_BYTES);
    }
    if (result_is_decided(result)) {
        round_name_the_case(result, round->chosen);
        if (result->failure) {
            result->failure->round = (int64_t)judging->seeds_drawn;
        }
    } else if (measure) {
        *measure =
            (struct round_measure){outcome.time_ns, outcome.outside_ns, round->instance.bytes,
                                   round->instance.operations, outcome.compiled_on_clock};
    }
    return true;
}

void round_vary(struct round *round, uint64_t turn)
{
    round->poison = poison_of_turn(turn);
    round->echoes = turn % 4 == 2;
}

bool round_tune(struct judging *judging, const struct problem_case *chosen, struct error *err)
{
    struct triton_program *program = judging->executor->program;
    if (!program || !program->autotunes || json_member(program->tuned_cases, chosen->label)) {
        return true;
    }
    cJSON_AddTrueToObject(program->tuned_cases, chosen->label);
    struct round round;
    if (!round_plan(judging->job->problem, chosen, judging_next_seed(judging), &round, err)) {
        return false;
    }
    struct call call = {.tunes = true};
    round_pass_arguments(&round, &call);
    AUTO_OUTCOME struct call_outcome outcome = {0};
    if (!referee_make_inputs(judging->slot, &round, err) ||
        !referee_stage(judging->slot, &round, err) || !round_call(judging, &call, &outcome, err)) {
        return false;
    }
    if (result_is_decided(&judging->result)) {
        round_name_the_case(&judging->result, chosen);
    }
    return true;
}

static bool draw_and_play(struct judging *judging, const struct problem_case *chosen,
                          struct round_measure *measure, struct error *err)
{
    uint64_t turn = judging->seeds_drawn;
    struct round round;
    if (!round_plan(judging->job->problem, chosen, judging_next_seed(judging), &round, err)) {
        return false;
    }
    round_vary(&round, turn);
    round_shift(&round, judging->slot->staging_bytes, judging->shift);
    round.schedule = judging->judge->device.emulated && !judging->analysed ? (uint32_t)turn : 0;
    return round_play(judging, &round, measure, err);
}

bool round_run(struct judging *judging, const struct problem_case *chosen,
               struct round_measure *measure, struct error *err)
{
    if (!measure) {
        return draw_and_play(judging, chosen, NULL, err);
    }
    bool ran = round_tune(judging, chosen, err);
    // The limit on compiling ends this.
    for (bool again = true; ran && again && !result_is_decided(&judging->result);) {
        *measure = (struct round_measure){0};
        ran = draw_and_play(judging, chosen, measure, err);
        again = measure->includes_compile;
    }
    return ran;
}

bool round_rehearse(struct judging *judging, const struct round *round, int64_t limit_ms,
                    struct call_outcome *outcome, struct error *err)
{
    struct call call = {.limit_ms = limit_ms, .emulated = true};
    round_pass_arguments(round, &call);
    bool ran = call_run(judging->executor, &call, outcome, err);
    if (!ran || outcome->verdict != VERDICT_ACCEPTED) {
        service_stop(judging->executor);
    }
    return ran;
}
