// Only work that was run and checked decides a cost. It takes three calls of solve. The first is
// counted, and has the same inputs for everybody, so that a source always gets the same cost. A
// file could know those, so the second has secret ones, and must not take much more work. The third
// is as large as the emulator can afford, and shows how widely the work is spread.
#include "judge/steps/cost.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "catalogue/rules.h"
#include "judge/explain/cost.h"
#include "judge/round/round.h"
#include "judge/steps/metering.h"
#include "judge/steps/rehearsal.h"

#define COMMON_SEED 1
// How much more the secret inputs may cost than the common ones.
#define MOST_EXCESS 1.25
// What a solution may be expected to take of the emulator in the large case: see emulator_effort.
#define MOST_EFFORT 6e8
#define EXTRA_LIMIT_MS 3000

enum {
    COMMON,
    SECRET,
    LARGE,
    WORKLOAD_COUNT,
};

struct costing {
    struct round counted;
    struct round large;
    struct round ranked;
    struct cost_scale scale;
    struct workload workloads[WORKLOAD_COUNT];
};

static struct cost_size size_of(const struct round *round)
{
    return (struct cost_size){round->instance.bytes, round->instance.operations};
}

// The reference may take seconds at these sizes, and somebody's job may be waiting for the slot.
static bool play_unless_cancelled(struct judging *judging, struct round round, struct error *err)
{
    round.observer = judging->observer;
    if (round_play(judging, &round, NULL, err)) {
        return true;
    }
    if (poll(&(struct pollfd){judging->observer->cancel_fd, POLLIN, 0}, 1, 0) <= 0) {
        return false;
    }
    slot_drop_referee(judging->slot);
    result_decide(&judging->result, VERDICT_CANCELLED, "Cancelled.");
    return true;
}

static bool meter_round(struct judging *judging, struct costing *costing, int which,
                        enum meter_mode mode, const struct round *round, struct error *err)
{
    AUTO_CLOSE int fd = -1;
    struct meter_settings settings = {mode, cost_l2_sectors(costing->scale)};
    return result_is_decided(&judging->result) ||
           (metering_start(judging, settings, &fd, err) &&
            play_unless_cancelled(judging, *round, err) &&
            metering_read(fd, &costing->workloads[which], err));
}

// It keeps the parameters and the ranges that were drawn, so that only the elements differ.
static struct round with_secret_inputs(struct judging *judging, const struct round *round)
{
    struct round secret = *round;
    secret.seed = judging_next_seed(judging);
    return secret;
}

// Host code that sees data may launch by it, so it must see the same data every time.
static bool must_repeat(const struct costing *costing)
{
    return costing->workloads[COMMON].to_host_bytes > 0;
}

// Roughly in a warp's simple instructions.
static double emulator_effort(const struct workload *workload)
{
    double effort = 0;
    for (uint32_t i = 0; i < workload->step_count && i < WORKLOAD_MAX_STEPS; i++) {
        const uint64_t *counts = workload->steps[i].counts;
        effort += (double)counts[COUNT_ISSUE_SLOTS] + (double)counts[COUNT_L1_PASSES] +
                  (double)counts[COUNT_TENSOR] / 64;
    }
    return effort;
}

// A slow solution gets smaller sizes. That goes by its counted work, so that no host changes it.
static bool plan_large(const struct problem *problem, const struct cost_cases *cases,
                       struct costing *costing, struct error *err)
{
    double effort = emulator_effort(&costing->workloads[COMMON]) * (must_repeat(costing) ? 2 : 1);
    for (int i = 0; i < LARGE_CASES; i++) {
        if (!round_plan(problem, &cases->large[i], COMMON_SEED, &costing->large, err)) {
            return false;
        }
        costing->scale.large = size_of(&costing->large);
        if (effort * cost_growth(costing->scale.counted, costing->scale.large) <= MOST_EFFORT) {
            break;
        }
    }
    return true;
}

static bool run_large(struct judging *judging, struct costing *costing, struct error *err)
{
    bool repeats = must_repeat(costing);
    struct round round = repeats ? costing->large : with_secret_inputs(judging, &costing->large);
    round.schedule = 1;
    return meter_round(judging, costing, LARGE, repeats ? METER_LAUNCHES_IN_ORDER : METER_LAUNCHES,
                       &round, err);
}

static bool measure(struct judging *judging, const struct cost_cases *cases,
                    struct costing *costing, struct error *err)
{
    const struct problem *problem = judging->job->problem;
    if (!round_plan(problem, &cases->counted, COMMON_SEED, &costing->counted, err) ||
        !round_plan(problem, problem_first_ranked(problem), COMMON_SEED, &costing->ranked, err)) {
        return false;
    }
    costing->scale.counted = size_of(&costing->counted);
    costing->scale.ranked = size_of(&costing->ranked);
    struct round secret = with_secret_inputs(judging, &costing->counted);
    if (!meter_round(judging, costing, COMMON, METER_WORK, &costing->counted, err) ||
        !meter_round(judging, costing, SECRET, METER_WORK, &secret, err)) {
        return false;
    }
    judging->in_large_case = !result_is_decided(&judging->result);
    return plan_large(problem, cases, costing, err) && run_large(judging, costing, err);
}

static void add_cost(struct result *result, const struct costing *costing)
{
    const struct workload *workloads = costing->workloads;
    struct cost common = cost_of(&workloads[COMMON], &workloads[LARGE], costing->scale);
    struct cost secret = cost_of(&workloads[SECRET], &workloads[LARGE], costing->scale);
    bool differs = secret.units > MOST_EXCESS * common.units;
    cost_add(result, differs ? &secret : &common, costing->counted.chosen->label,
             costing->ranked.chosen->label);
    result->cost->checked_case = string_copy(costing->large.chosen->label);
    if (differs) {
        notes_add(&result->notes,
                  "The code did much more work on secret inputs than on the usual ones, so the "
                  "modelled cost is that of the secret inputs, and may differ next time.");
    }
}

// One call that runs out of time or memory here, or needs what the emulator lacks, may well pass on
// a GPU.
static bool shows_a_fault(enum verdict verdict)
{
    return verdict == VERDICT_CANCELLED || verdict == VERDICT_WRONG_ANSWER ||
           verdict == VERDICT_RUNTIME_ERROR || verdict == VERDICT_OUTPUT_LIMIT;
}

static void take_verdict(struct result *result, struct result *from)
{
    result_decide(result, from->verdict, "%s", from->message);
    result->failure = TAKE(from->failure);
}

static void count_passed_case(struct judging *judging, const char *label)
{
    struct result_cases *cases = ENSURE(judging->result.cases);
    judging->later_cases_passed++;
    SET(cases, passed, cases->passed + 1);
    SET(cases, total, cases->total + 1);
    struct text_list *left_out = &cases->left_out;
    size_t kept = 0;
    for (size_t i = 0; i < left_out->count; i++) {
        if (strcmp(left_out->items[i], label) == 0) {
            free((char *)left_out->items[i]);
        } else {
            left_out->items[kept++] = left_out->items[i];
        }
    }
    left_out->count = kept;
}

// These cases are often long and thin, which leaves most lanes idle and may take the emulator much
// longer than their work suggests. So running out of time only ends them, and they decide no cost.
static bool run_extra_cases(struct judging *judging, struct judging *apart, const struct plan *plan,
                            struct error *err)
{
    AUTO_JUDGING struct judging extra = judging_apart(apart);
    extra.time = (struct job_time){.limit_ms = EXTRA_LIMIT_MS, .host_limit_ms = EXTRA_LIMIT_MS};
    for (size_t i = 0; i < plan->extra_count && !result_is_decided(&extra.result); i++) {
        const struct problem_case *chosen = plan->cases[plan->count + i];
        if (!round_run(&extra, chosen, NULL, err)) {
            return false;
        }
        if (!result_is_decided(&extra.result)) {
            count_passed_case(judging, chosen->label);
        }
    }
    if (shows_a_fault(extra.result.verdict)) {
        take_verdict(&apart->result, &extra.result);
    }
    return true;
}

static void conclude(struct judging *judging, struct judging *apart, const struct costing *costing)
{
    struct result *result = &judging->result;
    struct result_cases *cases = ENSURE(result->cases);
    enum verdict verdict = apart->result.verdict;
    // A job's limits cover all its calls.
    if (shows_a_fault(verdict) ||
        (verdict == VERDICT_TIME_LIMIT && job_time_is_spent(&apart->time))) {
        take_verdict(result, &apart->result);
        SET(cases, total, cases->total + (result->failure != NULL));
    } else if (result_is_decided(&apart->result)) {
        AUTO_FREE char *note =
            string_format("There is no modelled cost, since the %s ended as %s. %s",
                          apart->in_large_case ? "emulator's largest case" : "call that counts it",
                          verdict_name(verdict), apart->result.message);
        notes_add(&result->notes, note);
    } else {
        judging->tolerance_used = apart->tolerance_used;
        count_passed_case(judging, costing->large.chosen->label);
        add_cost(result, costing);
    }
}

bool costing_run(struct judging *judging, const struct plan *plan, struct error *err)
{
    int64_t start_ms = clock_monotonic_ms();
    judging_report(judging, "checking", judging->cases_passed, judging->cases_passed);
    AUTO_JUDGING struct judging apart = judging_apart(judging);
    AUTO_FREE struct costing *costing = memory_new(1, sizeof *costing);
    // Rehearsals are quick, but leave the executor's memory unfit for a real call.
    bool measured =
        measure(&apart, &plan->costed, costing, err) &&
        (result_is_decided(&apart.result) || run_extra_cases(judging, &apart, plan, err)) &&
        (result_is_decided(&apart.result) || rehearse_left_out(&apart, plan, err));
    judging->time = apart.time;
    if (measured) {
        conclude(judging, &apart, costing);
    } else {
        error_format_prefix(err, "cannot count the cost");
    }
    JUDGING_END_STAGE(judging, cost, start_ms);
    return measured;
}
