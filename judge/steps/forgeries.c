#include "judge/steps/forgeries.h"

#include "base/file.h"
#include "judge/steps/plan.h"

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

static bool forge(struct slot *slot, const struct round *round, size_t argument,
                  enum forgery forgery, struct error *err)
{
    struct control_request request = {
        .call = CONTROL_FORGE,
        .forge = {referee_compare_task(round, argument), forgery, round->seed}};
    return service_ask(&slot->referee, &request, -1, NULL, NULL, err);
}

bool forgeries_answer_rightly(struct slot *slot, const struct round *round, struct error *err)
{
    for (size_t i = 0; i < round->problem->argument_count; i++) {
        if (argument_is_written(&round->problem->arguments[i]) &&
            !forge(slot, round, i, FORGERY_FAITHFUL, err)) {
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
    return forge(attempt->judging->slot, &attempt->round, attempt->argument, FORGERY_CONSTANT, err);
}

static bool spoil_one_element(struct attempt *attempt, struct error *err)
{
    return forge(attempt->judging->slot, &attempt->round, attempt->argument, FORGERY_ONE_WRONG,
                 err);
}

static bool do_nothing(struct attempt *attempt, struct error *err)
{
    return referee_stage(attempt->judging->slot, &attempt->round, err);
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

#define TIGHTEN "Lower its \"tolerance\" or \"floor\""
#define OR_GUESSABLE ". If such an answer can be right, give it \"guessable\" with the reason"
#define OR_PARTLY_READ ". If that part need not matter, give it \"partly_read\" with the reason"

static const struct recipe {
    bool (*applies_to)(const struct argument *argument);
    bool once;               // it spoils every output, so one argument stands for all
    uint64_t least_elements; // in that argument, for it to differ from the right answer
    bool (*spoil)(struct attempt *attempt, struct error *err);
    const char *before; // the finding, around the argument's name
    const char *after;
    const char *remedy;
} recipes[] = {
    {is_unguessable, false, 1, answer_zeros, "zeros in ", "", TIGHTEN OR_GUESSABLE},
    {is_unguessable, false, 2, answer_a_constant, "one value all through ", "",
     TIGHTEN ", or vary the inputs more" OR_GUESSABLE},
    {argument_is_written, false, 1, spoil_one_element, "one element of ", " off by a quarter",
     TIGHTEN ", or reset magnitudes that grow in reference.cu with fresh()"},
    {is_unguessable, true, 1, do_nothing, "leaving ", " untouched", TIGHTEN OR_GUESSABLE},
    {is_unguessable, true, 1, keep_the_last_answer, "the previous round's ", "",
     "Give the inputs more \"drift\" and \"shrink\"" OR_GUESSABLE},
    {is_wholly_read, false, 1, ignore_the_end, "ignoring the last element of ", "",
     "Give it a larger \"spike\", or lower the outputs' \"tolerance\"" OR_PARTLY_READ},
    {is_wholly_read, false, 1, ignore_a_share, "ignoring a thirty-second of ", "",
     "Move its \"min\" and \"max\" so that its mean is further from 0, or lower the outputs' "
     "\"tolerance\"" OR_PARTLY_READ},
};

static bool is_caught(struct attempt *attempt, const struct recipe *recipe, bool *caught,
                      struct error *err)
{
    struct ruling ruling = {.wrong_argument = -1};
    for (int i = 0; i < TRIES && ruling.wrong_argument < 0; i++) {
        if (!start_round(attempt, attempt->round.chosen, err) ||
            !forgeries_answer_rightly(attempt->judging->slot, &attempt->round, err) ||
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
            text_list_add(findings, "%s%s%s passes with %s. %s", recipe->before, argument->name,
                          recipe->after, attempt->round.chosen->label, recipe->remedy);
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
    if (!referee_reserve(judging->slot, judging->job->problem, &chosen, 1, false, &staging_bytes,
                         &staging_fd, err) ||
        !start_round(&attempt, chosen, err) ||
        !forgeries_answer_rightly(judging->slot, &attempt.round, err) ||
        !referee_rule(judging->slot, &attempt.round, &ruling, err)) {
        return false;
    }
    // Were the right answer to fail, every forgery would, and prove nothing.
    if (ruling.wrong_argument >= 0) {
        const struct argument *output = &judging->job->problem->arguments[ruling.wrong_argument];
        bool fits = element_holds(element_describe(output->type), ruling.comparison.expected);
        text_list_add(findings,
                      "the reference's own answer, rounded to the type of %s, fails "
                      "with %s: %.9g for %.9g. %s",
                      output->name, chosen->label, ruling.comparison.got,
                      ruling.comparison.expected,
                      fits ? "Raise its \"tolerance\" or \"floor\" to cover that rounding, or "
                             "round it in reference.cu too"
                           : "The type has no such value: clamp or round it in reference.cu, or "
                             "narrow the inputs' \"min\" and \"max\"");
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

bool forgeries_try(struct judging *judging, struct text_list *findings, struct error *err)
{
    const struct problem *problem = judging->job->problem;
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct problem_case *chosen = &problem->cases[i];
        bool wanted = judging->judge->device.emulated ? chosen == case_for_emulator(problem)
                                                      : chosen->kind == CASE_RANKED;
        if (wanted && !try_case(judging, chosen, findings, err)) {
            return false;
        }
    }
    return true;
}
