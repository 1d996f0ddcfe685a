#include "judge/steps/plan.h"

#include <stdlib.h>

// The emulator runs this many cases whatever they cost.
#define LEAST_CASES 2

void plan_free(struct plan *plan)
{
    free(plan->cases);
    free(plan->left_out);
}

static void make_room(struct plan *plan, size_t count)
{
    plan->cases = memory_new(count + 1 + LARGE_CASES, sizeof(struct problem_case *));
    plan->left_out = memory_new(count, sizeof(struct problem_case *));
}

void plan_cases(struct judging *judging, enum case_choice choice, struct plan *plan)
{
    const struct problem *problem = judging->job->problem;
    bool emulated = judging->judge->device.emulated;
    double cost = 0;
    make_room(plan, problem->case_count);
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct problem_case *candidate = &problem->cases[i];
        if (choice == ONLY_EXAMPLES && candidate->kind != CASE_EXAMPLE) {
            continue;
        }
        if (emulated && plan->count >= LEAST_CASES && cost + candidate->cost > EMULATOR_BUDGET) {
            text_list_add(&ENSURE(judging->result.cases)->left_out, "%s", candidate->label);
            plan->left_out[plan->left_out_count++] = candidate;
            continue;
        }
        cost += candidate->cost;
        plan->cases[plan->count++] = candidate;
        plan->timed_count += !emulated && candidate->kind == CASE_RANKED;
    }
}

void plan_one_case(struct judging *judging, double usual_cost, double most_cost, struct plan *plan)
{
    const struct job *job = judging->job;
    bool emulated = judging->judge->device.emulated;
    struct problem_case *chosen = &plan->single;
    make_room(plan, 1);
    plan->cases[plan->count++] = chosen;
    plan->timed_count = !emulated;
    struct error why;
    if (!job->sizes) {
        *chosen = problem_case_within(job->problem, usual_cost);
    } else if (!problem_case_from_json(job->problem, job->sizes, chosen, &why)) {
        result_decide(&judging->result, VERDICT_UNSUPPORTED, "Those sizes cannot be run: %s.",
                      why.message);
    } else if (emulated && chosen->cost > most_cost) {
        result_decide(&judging->result, VERDICT_UNSUPPORTED,
                      "%s is %.2g times as much work as the emulator takes on. Choose smaller "
                      "sizes.",
                      chosen->label, chosen->cost / most_cost);
    }
}

void plan_cost(const struct judging *judging, struct plan *plan)
{
    plan->has_cost = judging->judge->device.emulated && !judging->job->skips_cost &&
                     cost_cases_choose(judging->job->problem, &plan->costed);
    if (plan->has_cost) {
        plan->cases[plan->count + plan->cost_case_count++] = &plan->costed.counted;
        for (int i = 0; i < LARGE_CASES; i++) {
            plan->costed.large[i] =
                plan->costed.large[judging->judge->hurried ? LARGE_CASES - 1 : i];
            plan->cases[plan->count + plan->cost_case_count++] = &plan->costed.large[i];
        }
    }
}
