#include "judge/steps/forgeries.h"

#include "base/file.h"
#include "judge/round/referee.h"
#include "judge/steps/steps.h"

// A submission meets a ranked size in six rounds at the very least, and usually in dozens. So a
// forgery counts as caught if any of this many rounds catches it.
#define TRIES 12
#define IGNORED_SHARE 32
#define EMULATOR_CASE_COST (EMULATOR_BUDGET / 30)

struct attempt {
    struct judging *judging;
    struct round round;
    size_t argument; // the one that the forgery is about
};

static bool forge(const struct attempt *attempt, size_t argument, enum forgery forgery,
                  struct error *err)
{
    struct control_request request = {
        .call = CONTROL_FORGE,
        .forge = {referee_compare_task(&attempt->round, argument), forgery, attempt->round.seed}};
    return service_ask(&attempt->judging->slot->referee, &request, -1, NULL, NULL, err);
}

// Puts the right answer where a submission would.
static bool answer_rightly(const struct attempt *attempt, struct error *err)
{
    const struct problem *problem = attempt->round.problem;
    for (size_t i = 0; i < problem->argument_count; i++) {
        if (argument_is_written(&problem->arguments[i]) &&
            !forge(attempt, i, FORGERY_FAITHFUL, err)) {
            return false;
        }
    }
    return true;
}

static bool start_round(struct attempt *attempt, const struct problem_case *chosen,
                        struct error *err)
{
    struct judging *judging = attempt->judging;
    return round_plan(attempt->judging->job->problem, chosen, judging_next_seed(attempt->judging),
                      &attempt->round, err) &&
           referee_make_inputs(judging->slot, &attempt->round, err) &&
           referee_solve(judging->slot, &attempt->round, err);
}

// Each of these begins with the right answer in place, and spoils it.

static bool answer_zeros(struct attempt *attempt, struct error *err)
{
    const struct placement *at = &attempt->round.places[attempt->argument];
    return referee_fill(attempt->judging->slot, at->staged, at->bytes, 0, err);
}

static bool answer_a_constant(struct attempt *attempt, struct error *err)
{
    return forge(attempt, attempt->argument, FORGERY_CONSTANT, err);
}

static bool spoil_one_element(struct attempt *attempt, struct error *err)
{
    return forge(attempt, attempt->argument, FORGERY_ONE_WRONG, err);
}

static bool do_nothing(struct attempt *attempt, struct error *err)
{
    return referee_stage(attempt->judging->slot, &attempt->round, false, err);
}

static bool keep_the_last_answer(struct attempt *attempt, struct error *err)
{
    return start_round(attempt, attempt->round.chosen, err);
}

// Code that ignores some elements gives one answer whatever they hold. So change them, and see
// whether the old answer still passes.
static bool clear_elements(struct attempt *attempt, uint64_t first, uint64_t count,
                           struct error *err)
{
    const struct round *round = &attempt->round;
    size_t bytes = element_describe(round->problem->arguments[attempt->argument].type)->bytes;
    return referee_fill(attempt->judging->slot,
                        round->places[attempt->argument].original + first * bytes, count * bytes, 0,
                        err) &&
           referee_solve(attempt->judging->slot, round, err);
}

static bool ignore_the_end(struct attempt *attempt, struct error *err)
{
    return clear_elements(
        attempt, attempt->round.instance.arguments[attempt->argument].elements - 1, 1, err);
}

static bool ignore_a_share(struct attempt *attempt, struct error *err)
{
    uint64_t elements = attempt->round.instance.arguments[attempt->argument].elements;
    uint64_t count = elements / IGNORED_SHARE + 1;
    return clear_elements(attempt, attempt->round.seed % (elements - count + 1), count, err);
}

static bool is_unguessable(const struct argument *argument)
{
    return argument_is_written(argument) && !argument->guessable;
}

static bool is_wholly_read(const struct argument *argument)
{
    return argument_is_read(argument) && !argument->partly_read;
}

static const struct recipe {
    bool (*applies_to)(const struct argument *argument);
    bool once;               // it spoils every output, so one argument stands for all
    uint64_t least_elements; // in that argument, for it to differ from the right answer
    bool (*spoil)(struct attempt *attempt, struct error *err);
    const char *before; // the finding, around the argument's name
    const char *after;
} recipes[] = {
    {is_unguessable, false, 1, answer_zeros, "zeros in ", ""},
    {is_unguessable, false, 2, answer_a_constant, "one value all through ", ""},
    {argument_is_written, false, 1, spoil_one_element, "one element of ", " off by a quarter"},
    {is_unguessable, true, 1, do_nothing, "leaving ", " untouched"},
    {is_unguessable, true, 1, keep_the_last_answer, "the previous round's ", ""},
    {is_wholly_read, false, 1, ignore_the_end, "ignoring the last element of ", ""},
    {is_wholly_read, false, 1, ignore_a_share, "ignoring a thirty-second of ", ""},
};

static bool is_caught(struct attempt *attempt, const struct recipe *recipe, bool *caught,
                      struct error *err)
{
    struct ruling ruling = {.wrong_argument = -1};
    for (int i = 0; i < TRIES && ruling.wrong_argument < 0; i++) {
        if (!start_round(attempt, attempt->round.chosen, err) || !answer_rightly(attempt, err) ||
            !recipe->spoil(attempt, err) ||
            !referee_rule(attempt->judging->slot, &attempt->round, &ruling, err)) {
            return false;
        }
    }
    *caught = ruling.wrong_argument >= 0;
    return true;
}

static bool try_recipe(struct attempt *attempt, const struct recipe *recipe,
                       struct text_list *findings, struct error *err)
{
    const struct problem *problem = attempt->round.problem;
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        if (!recipe->applies_to(argument) ||
            attempt->round.instance.arguments[i].elements < recipe->least_elements) {
            continue;
        }
        bool caught = false;
        attempt->argument = i;
        if (!is_caught(attempt, recipe, &caught, err)) {
            return false;
        }
        if (!caught) {
            text_list_add(findings, "%s%s%s passes with %s", recipe->before, argument->name,
                          recipe->after, attempt->round.chosen->label);
        }
        if (recipe->once) {
            break;
        }
    }
    return true;
}

static bool try_case(struct judging *judging, const struct problem_case *chosen,
                     struct text_list *findings, struct error *err)
{
    struct attempt attempt = {.judging = judging};
    struct ruling ruling;
    uint64_t staging_bytes = 0;
    AUTO_CLOSE int staging_fd = -1;
    if (!referee_reserve(judging->slot, judging->job->problem, &chosen, 1, &staging_bytes,
                         &staging_fd, err) ||
        !start_round(&attempt, chosen, err) || !answer_rightly(&attempt, err) ||
        !referee_rule(judging->slot, &attempt.round, &ruling, err)) {
        return false;
    }
    // Were the right answer to fail, every forgery would, and prove nothing.
    if (ruling.wrong_argument >= 0) {
        text_list_add(findings,
                      "the reference's own answer, rounded to the type of %s, fails "
                      "with %s: %.9g for %.9g",
                      judging->job->problem->arguments[ruling.wrong_argument].name, chosen->label,
                      ruling.comparison.got, ruling.comparison.expected);
        return true;
    }
    for (size_t i = 0; i < ARRAY_COUNT(recipes); i++) {
        if (!try_recipe(&attempt, &recipes[i], findings, err)) {
            return false;
        }
    }
    return true;
}

// The largest of the cheap cases, or else the cheapest. A pattern's answer may well be constant.
static const struct problem_case *case_for_emulator(const struct problem *problem)
{
    const struct problem_case *best = NULL;
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct problem_case *candidate = &problem->cases[i];
        if (candidate->kind != CASE_EXAMPLE && !candidate->pattern &&
            (!best || candidate->cost <= EMULATOR_CASE_COST)) {
            best = candidate;
        }
    }
    return best;
}

static bool try_problem(struct judging *judging, struct text_list *findings, struct error *err)
{
    struct judge *judge = judging->judge;
    const struct problem *problem = judging->job->problem;
    AUTO_BUILD struct build reference = {0};
    build_start_reference(&reference, judge, problem);
    if (!slot_ensure_referee(judging->slot, err) || !build_finish_own(&reference, err) ||
        !referee_load(judging->slot, problem, &reference.compilation, err) ||
        !judging_take_turn(judging, err)) {
        return false;
    }
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct problem_case *chosen = &problem->cases[i];
        bool wanted = judge->device.emulated ? chosen == case_for_emulator(problem)
                                             : chosen->kind == CASE_RANKED;
        if (wanted && !try_case(judging, chosen, findings, err)) {
            return false;
        }
    }
    return true;
}

bool forgeries_try(struct slot *slot, const struct problem *problem, uint64_t seed,
                   struct text_list *findings, struct error *err)
{
    struct job job = {.problem = problem, .seed = seed};
    AUTO_JUDGING struct judging judging = judging_new(slot, &job, NULL);
    bool tried = try_problem(&judging, findings, err);
    if (!tried) {
        slot_drop_referee(slot);
    }
    judging_end_turn(&judging);
    return tried;
}
