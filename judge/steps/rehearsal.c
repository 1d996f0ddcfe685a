#include "judge/steps/rehearsal.h"

#include "base/file.h"
#include "base/memory.h"
#include "judge/round/round.h"
#include "judge/steps/metering.h"
#include "judge/steps/steps.h"

// For all the cases together.
#define LIMIT_MS 3000

// An output that cannot be right as it arrives, or NULL. At the ranked size there is work to do.
static const struct argument *needs_writing(const struct round *round)
{
    for (size_t i = 0; i < round->problem->argument_count; i++) {
        const struct argument *argument = &round->problem->arguments[i];
        if (round->chosen->kind == CASE_RANKED && argument_is_written(argument) &&
            !argument->guessable && round->places[i].bytes) {
            return argument;
        }
    }
    return NULL;
}

// Without its data, the code may end in any other way.
static void judge_outcome(struct result *result, const struct round *round,
                          const struct call_outcome *outcome, const struct workload *asked)
{
    const struct argument *output = needs_writing(round);
    if (outcome->verdict == VERDICT_RUNTIME_ERROR && asked->refused_launches) {
        result_decide(result, outcome->verdict, "%s", outcome->message);
    } else if (outcome->verdict == VERDICT_ACCEPTED && !outcome->refused_allocation[0] && output &&
               !asked->step_count && !asked->transfers) {
        result_decide(result, VERDICT_WRONG_ANSWER,
                      "solve returned without a launch or a copy, so %s was never written.",
                      output->name);
    } else {
        return;
    }
    round_name_the_case(result, round->chosen);
}

static bool rehearse(struct judging *judging, const struct problem_case *chosen, int64_t *left_ms,
                     struct error *err)
{
    AUTO_CLOSE int fd = -1;
    AUTO_OUTCOME struct call_outcome outcome = {0};
    AUTO_FREE struct workload *asked = memory_new(1, sizeof *asked);
    struct round round;
    if (!round_plan(judging->job->problem, chosen, 1, &round, err) ||
        !metering_start(judging, (struct meter_settings){.mode = METER_REHEARSAL}, &fd, err) ||
        !round_rehearse(judging, &round, *left_ms, &outcome, err) ||
        !metering_read(fd, asked, err)) {
        return false;
    }
    *left_ms -= outcome.own_ms;
    judge_outcome(&judging->result, &round, &outcome, asked);
    return true;
}

// The ranked cases are listed last, and matter most.
bool rehearse_left_out(struct judging *judging, const struct plan *plan, struct error *err)
{
    int64_t left_ms = LIMIT_MS;
    for (size_t i = plan->left_out_count; i-- && left_ms > 0;) {
        if (!steps_restart_executor(judging, err)) {
            return false;
        }
        if (!result_is_decided(&judging->result) &&
            !rehearse(judging, plan->left_out[i], &left_ms, err)) {
            return false;
        }
        if (result_is_decided(&judging->result)) {
            break;
        }
    }
    return true;
}
