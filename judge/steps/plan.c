#include "judge/steps/plan.h"

#include <stdlib.h>

// The emulator runs this many cases whatever they cost.
#define LEAST_CASES 2
// For the extra cases together, as a share of what the large case may take.
#define EXTRA_EFFORT 0.15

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
                      "%s is too much work for the emulator. Choose smaller sizes, such as %s.",
                      chosen->label, problem_case_within(job->problem, most_cost).label);
    }
}

static void foresee(struct foreseen_cases *foreseen, const struct problem_case *chosen, bool timed)
{
    if (foreseen->count < JUDGING_MOST_FORESEEN) {
        foreseen->items[foreseen->count++] = (struct foreseen_case){chosen, timed};
    }
}

void plan_foresee(const struct plan *plan, struct judging *judging)
{
    judging->foreseen.count = 0;
    for (size_t i = 0; i < plan->count + plan->later_count; i++) {
        foresee(&judging->foreseen, plan->cases[i],
                i < plan->count && i >= plan->count - plan->timed_count);
    }
    // The emulator rehearses these along with the cost.
    for (size_t i = 0; plan->has_cost && i < plan->left_out_count; i++) {
        foresee(&judging->foreseen, plan->left_out[i], false);
    }
}

static void add_extra_cases(const struct problem *problem, struct plan *plan)
{
    double left = EXTRA_EFFORT;
    for (size_t i = 0; i < plan->left_out_count; i++) {
        const struct problem_case *candidate = plan->left_out[i];
        double effort = cost_cases_effort(problem, candidate);
        if (candidate->kind != CASE_RANKED && effort <= left) {
            left -= effort;
            plan->cases[plan->count + plan->extra_count++] = candidate;
        }
    }
}

void plan_cost(const struct judging *judging, struct plan *plan)
{
    const struct problem *problem = judging->job->problem;
    struct cost_cases *costed = &plan->costed;
    plan->has_cost = judging->judge->device.emulated && !judging->job->skips_cost &&
                     cost_cases_choose(problem, costed);
    if (!plan->has_cost) {
        return;
    }
    if (judging->judge->hurried) {
        for (int i = 0; i < LARGE_CASES; i++) {
            costed->large[i] = costed->large[LARGE_CASES - 1];
        }
    } else {
        add_extra_cases(problem, plan);
    }
    plan->later_count = plan->extra_count;
    plan->cases[plan->count + plan->later_count++] = &costed->counted;
    for (int i = 0; i < LARGE_CASES; i++) {
        plan->cases[plan->count + plan->later_count++] = &costed->large[i];
    }
}
