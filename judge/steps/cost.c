// A cost takes three calls of solve. The first has the same inputs for everybody, so that a source
// always gets the same cost. A file could know those, so the second has secret ones, and must not
// take much more work. Both are checked. The third is a rehearsal at the ranked size, in which no
// kernel runs, to see how the work would be launched, and whether a GPU would take the launches.
#include "judge/steps/cost.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "catalogue/rules.h"
#include "judge/explain/cost.h"
#include "judge/round/round.h"

// How much the case may cost the emulator: in all, and apart from the problem's operations.
#define BUDGET 5e7
#define ELEMENT_BUDGET 1.7e7
#define COMMON_SEED 1
// How much more the secret inputs may cost than the common ones.
#define MOST_EXCESS 1.25
#define REHEARSAL_LIMIT_MS 3000

struct costing {
    struct round common;
    struct round ranked;
    struct cost_scale scale;
    struct workload workloads[3];
};

enum {
    COMMON,
    SECRET,
    REHEARSED,
};

bool costing_choose_case(const struct problem *problem, struct problem_case *chosen)
{
    *chosen = problem_case_within(problem, BUDGET);
    for (;;) {
        struct instance instance;
        struct error ignored;
        if (chosen->kind == CASE_EXAMPLE ||
            !instance_draw(problem, chosen, COMMON_SEED, &instance, &ignored)) {
            return false;
        }
        if (chosen->cost - instance.operations <= ELEMENT_BUDGET) {
            return true;
        }
        struct problem_case smaller = problem_case_within(problem, chosen->cost - 1);
        if (smaller.kind == CASE_EXAMPLE) {
            return true;
        }
        *chosen = smaller;
    }
}

static bool start_meter(struct judging *judging, const struct costing *costing, bool rehearses,
                        int *fd, struct error *err)
{
    struct control_request request = {.call = CONTROL_METER,
                                      .meter = {rehearses, cost_l2_sectors(costing->scale)}};
    return service_ask(judging->executor, &request, -1, NULL, fd, err);
}

static bool read_meter(int fd, struct workload *workload, struct error *err)
{
    return pread(fd, workload, sizeof *workload, 0) == sizeof *workload ||
           error_set(err, ERROR_SYSTEM, "the meter's counts cannot be read");
}

static bool meter_round(struct judging *judging, struct costing *costing, int which,
                        const struct round *round, struct error *err)
{
    AUTO_CLOSE int fd = -1;
    return start_meter(judging, costing, false, &fd, err) &&
           round_play(judging, round, NULL, err) && read_meter(fd, &costing->workloads[which], err);
}

// Of the ways in which a rehearsal can end, only a refused launch says anything about the code.
static bool rehearse(struct judging *judging, struct costing *costing, struct error *err)
{
    AUTO_CLOSE int fd = -1;
    AUTO_OUTCOME struct call_outcome outcome = {0};
    if (!start_meter(judging, costing, true, &fd, err) ||
        !round_rehearse(judging, &costing->ranked, REHEARSAL_LIMIT_MS, &outcome, err) ||
        !read_meter(fd, &costing->workloads[REHEARSED], err)) {
        return false;
    }
    if (costing->workloads[REHEARSED].refused_launches &&
        outcome.verdict == VERDICT_RUNTIME_ERROR) {
        result_decide(&judging->result, outcome.verdict, "%s", outcome.message);
        round_name_the_case(&judging->result, costing->ranked.chosen);
    }
    return true;
}

static bool measure(struct judging *judging, const struct problem_case *chosen,
                    struct costing *costing, struct error *err)
{
    const struct problem *problem = judging->job->problem;
    if (!round_plan(problem, chosen, COMMON_SEED, &costing->common, err) ||
        !round_plan(problem, problem_first_ranked(problem), COMMON_SEED, &costing->ranked, err)) {
        return false;
    }
    const struct instance *small = &costing->common.instance;
    const struct instance *large = &costing->ranked.instance;
    costing->scale =
        (struct cost_scale){{small->bytes, small->operations}, {large->bytes, large->operations}};
    // It keeps the parameters and the ranges that were drawn, so that only the elements differ.
    struct round secret = costing->common;
    secret.seed = judging_next_seed(judging);
    return meter_round(judging, costing, COMMON, &costing->common, err) &&
           (result_is_decided(&judging->result) ||
            meter_round(judging, costing, SECRET, &secret, err)) &&
           (result_is_decided(&judging->result) || rehearse(judging, costing, err));
}

static void add_cost(struct result *result, const struct costing *costing)
{
    const struct workload *workloads = costing->workloads;
    struct cost common = cost_of(&workloads[COMMON], &workloads[REHEARSED], costing->scale);
    struct cost secret = cost_of(&workloads[SECRET], &workloads[REHEARSED], costing->scale);
    bool differs = secret.units > MOST_EXCESS * common.units;
    cost_add(result, differs ? &secret : &common, costing->common.chosen->label,
             costing->ranked.chosen->label);
    if (differs) {
        notes_add(&result->notes,
                  "The code did much more work on secret inputs than on the usual ones, so the "
                  "modelled cost is that of the secret inputs, and may differ next time.");
    }
}

// A wrong answer is wrong wherever it is seen, and a job's limits cover all its calls. One call
// that runs out of time or memory here may only be the meter's doing, so that is not taken.
static bool decides_the_job(const struct judging *apart, const struct costing *costing)
{
    enum verdict verdict = apart->result.verdict;
    return verdict == VERDICT_CANCELLED || verdict == VERDICT_WRONG_ANSWER ||
           (verdict == VERDICT_TIME_LIMIT && job_time_is_spent(&apart->time)) ||
           (verdict == VERDICT_RUNTIME_ERROR && costing->workloads[REHEARSED].refused_launches);
}

static void take_verdict(struct judging *judging, struct result *apart)
{
    struct result *result = &judging->result;
    result_decide(result, apart->verdict, "%s", apart->message);
    if (apart->failure) {
        result->failure = TAKE(apart->failure);
        ENSURE(result->cases)->total++;
    }
}

bool costing_run(struct judging *judging, const struct problem_case *chosen, struct error *err)
{
    int64_t start_ms = clock_monotonic_ms();
    judging_report(judging, "checking", judging->cases_passed, judging->cases_passed);
    AUTO_JUDGING struct judging apart = judging_apart(judging);
    AUTO_FREE struct costing *costing = memory_new(1, sizeof *costing);
    AUTO_FREE char *note = NULL;
    bool measured = measure(&apart, chosen, costing, err);
    judging->time = apart.time;
    if (!measured) {
        error_format_prefix(err, "cannot count the cost");
    } else if (decides_the_job(&apart, costing)) {
        take_verdict(judging, &apart.result);
    } else if (result_is_decided(&apart.result)) {
        note = string_format("There is no modelled cost, since the call that counts it ended as "
                             "%s. %s",
                             verdict_name(apart.result.verdict), apart.result.message);
    } else {
        add_cost(&judging->result, costing);
    }
    if (note) {
        notes_add(&judging->result.notes, note);
    }
    JUDGING_END_STAGE(judging, cost, start_ms);
    return measured;
}
