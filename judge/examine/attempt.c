#include "judge/examine/attempt.h"

#include <math.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/address_space.h"
#include "base/file.h"
#include "judge/steps/steps.h"

// In the units of a case's cost.
#define CALL_CHARGE 5e5
#define RESTART_CHARGE 4e6
#define WATCHED_FACTOR 4
// Of an array that is shown. Each expected element takes two doubles.
#define SHOWN_ELEMENTS (DOWNLOAD_MAX_ELEMENTS / 2)

bool laboratory_open(struct laboratory *lab, struct judging *judging,
                     const struct problem_case *cases, size_t count, struct error *err)
{
    *lab = (struct laboratory){.judging = judging};
    AUTO_PLAN struct plan plan = {memory_new(count, sizeof(struct problem_case *)), .count = count};
    for (size_t i = 0; i < count; i++) {
        plan.cases[i] = &cases[i];
        if (!round_plan(judging->job->problem, &cases[i], 0, &lab->round, err)) {
            return false;
        }
        lab->staging_bytes =
            MAX(lab->staging_bytes, round_up(lab->round.staging_bytes, DEVICE_PAGE_BYTES));
        lab->private_bytes =
            MAX(lab->private_bytes, round_up(lab->round.private_bytes, DEVICE_PAGE_BYTES));
    }
    return steps_set_up(judging, &plan, err);
}

static bool may_go_on(struct laboratory *lab)
{
    struct judging *judging = lab->judging;
    if (observer_is_cancelled(judging->observer)) {
        result_decide(&judging->result, VERDICT_CANCELLED, "Cancelled.");
    }
    return !result_is_decided(&judging->result) && !job_time_is_spent(&judging->time);
}

static bool call_solve(struct laboratory *lab, struct attempt *attempt, struct error *err)
{
    struct judging *judging = lab->judging;
    struct call call = {.setup.examined = attempt->conditions.watched,
                        .setup.trial = attempt->conditions.trial,
                        .limit_ms = judging->time.limit_ms,
                        .job_time = &judging->time,
                        .emulated = true,
                        .observer = judging->observer};
    round_pass_arguments(&lab->round, &call);
    AUTO_OUTCOME struct call_outcome outcome = {0};
    if (!call_run(judging->executor, &call, &outcome, err)) {
        return false;
    }
    attempt->verdict = outcome.verdict;
    if (outcome.verdict != VERDICT_ACCEPTED) {
        service_stop(judging->executor);
        attempt->ending = outcome.verdict == VERDICT_RUNTIME_ERROR ? ENDING_FAULT : ENDING_NONE;
        attempt->fault = outcome.fault;
        attempt->line = outcome.line;
        memcpy(attempt->message, outcome.message, sizeof attempt->message);
    }
    if (outcome.verdict == VERDICT_CANCELLED) {
        result_decide(&judging->result, VERDICT_CANCELLED, "Cancelled.");
    }
    return true;
}

static bool check_answer(struct laboratory *lab, struct attempt *attempt, struct error *err)
{
    struct changed_input changed;
    struct ruling ruling;
    if (!referee_find_change(lab->judging->slot, &lab->round, &changed, err) ||
        !referee_rule(lab->judging->slot, &lab->round, &ruling, err)) {
        return false;
    }
    attempt->ending = ENDING_PASSED;
    if (changed.argument >= 0) {
        attempt->ending = ENDING_CHANGED;
        attempt->argument = (size_t)changed.argument;
        attempt->index = changed.element;
    } else if (ruling.wrong_argument >= 0) {
        attempt->ending = ENDING_WRONG;
        attempt->argument = (size_t)ruling.wrong_argument;
        attempt->index = ~ruling.comparison.first_wrong;
        attempt->wrong_count = ruling.comparison.wrong;
        attempt->got = ruling.comparison.got;
        attempt->expected = ruling.comparison.expected;
        attempt->allowed = ruling.comparison.allowed;
        attempt->got_poison = ruling.comparison.got_poison;
    }
    return true;
}

bool attempt_run(struct laboratory *lab, const struct conditions *conditions,
                 struct attempt *attempt, struct error *err)
{
    struct judging *judging = lab->judging;
    struct round *round = &lab->round;
    *attempt = (struct attempt){*conditions, .ending = ENDING_NONE};
    lab->chosen = attempt->conditions.chosen;
    conditions = &attempt->conditions;
    if (!may_go_on(lab) ||
        !round_plan(judging->job->problem, &lab->chosen, conditions->seed, round,
                    &(struct error){0}) ||
        round->staging_bytes > lab->staging_bytes || round->private_bytes > lab->private_bytes) {
        return true;
    }
    round_vary(round, conditions->turn);
    round->schedule = conditions->schedule;
    lab->spent += CALL_CHARGE + lab->chosen.cost * (conditions->watched ? WATCHED_FACTOR : 1) +
                  (judging->executor->helper ? 0 : RESTART_CHARGE);
    if (!steps_restart_executor(judging, err)) {
        return false;
    }
    return result_is_decided(&judging->result) ||
           (referee_make_inputs(judging->slot, round, err) &&
            referee_solve(judging->slot, round, err) && referee_stage(judging->slot, round, err) &&
            call_solve(lab, attempt, err) &&
            (attempt->verdict != VERDICT_ACCEPTED || check_answer(lab, attempt, err)));
}

static bool read_array(struct laboratory *lab, struct array array, double *values,
                       struct error *err)
{
    struct control_request request = {.call = CONTROL_DOWNLOAD, .array = array};
    struct control_reply reply;
    if (!service_ask(&lab->judging->slot->referee, &request, -1, &reply, NULL, err)) {
        return false;
    }
    memcpy(values, reply.values, array.elements * sizeof *values);
    return true;
}

bool attempt_read_element(struct laboratory *lab, const struct attempt *about, double *value,
                          struct error *err)
{
    enum element_type type = lab->round.problem->arguments[about->argument].type;
    uint64_t address =
        lab->round.places[about->argument].staged + about->index * element_describe(type)->bytes;
    return read_array(lab, (struct array){address, 1, type}, value, err);
}

static bool show_values(struct laboratory *lab, struct array array, struct text_list *list,
                        struct error *err)
{
    double values[SHOWN_ELEMENTS];
    if (!read_array(lab, array, values, err)) {
        return false;
    }
    for (size_t i = 0; i < array.elements; i++) {
        *ITEMS_ADD(list) = outputs_value_text(values[i], array.type);
    }
    return true;
}

static bool show_answer(struct laboratory *lab, size_t argument, struct result_cause_array *shown,
                        struct error *err)
{
    struct compare_task task = referee_compare_task(&lab->round, argument);
    double got[SHOWN_ELEMENTS];
    double pairs[2 * SHOWN_ELEMENTS];
    if (!read_array(lab, task.given, got, err) ||
        !read_array(lab, (struct array){task.expected, 2 * task.given.elements, ELEMENT_DOUBLE},
                    pairs, err)) {
        return false;
    }
    for (size_t i = 0; i < task.given.elements; i++) {
        struct expected expected = {pairs[2 * i], pairs[2 * i + 1]};
        bool free_choice = isinf(expected.magnitude) && isfinite(expected.value);
        *ITEMS_ADD(&shown->got) = outputs_value_text(got[i], task.given.type);
        *ITEMS_ADD(&shown->expected) =
            free_choice ? string_copy("any") : outputs_value_text(expected.value, task.given.type);
        if (!free_choice && got[i] != expected.value &&
            !(fabs(got[i] - expected.value) <= task.tolerance * expected.magnitude + task.floor)) {
            *ITEMS_ADD(&shown->wrong) = (int64_t)i;
        }
    }
    return true;
}

bool attempt_show_arrays(struct laboratory *lab, struct result_cause *cause, struct error *err)
{
    const struct round *round = &lab->round;
    for (size_t i = 0; !round->chosen->pattern && i < round->problem->argument_count; i++) {
        const struct argument *argument = &round->problem->arguments[i];
        const struct instance_argument *drawn = &round->instance.arguments[i];
        if (drawn->elements > SHOWN_ELEMENTS ||
            (!argument_is_array(argument) && !isnan(round->chosen->scalars[i]))) {
            continue;
        }
        struct result_cause_array *shown = ITEMS_ADD(&cause->arrays);
        shown->name = string_copy(argument->name);
        for (size_t k = 0; k < drawn->dimensions; k++) {
            *ITEMS_ADD(&shown->shape) = (int64_t)drawn->shape[k];
        }
        if (!argument_is_array(argument)) {
            *ITEMS_ADD(&shown->given) = outputs_value_text(drawn->value, argument->type);
        }
        struct array original = {round->places[i].original, drawn->elements, argument->type};
        if ((argument_is_read(argument) && !show_values(lab, original, &shown->given, err)) ||
            (argument_is_written(argument) && !show_answer(lab, i, shown, err))) {
            return false;
        }
    }
    return true;
}

static void tidy_actor(struct actor *actor)
{
    actor->kernel[sizeof actor->kernel - 1] = '\0';
    actor->line = MAX(actor->line, 0);
}

static struct actor actor_of(const struct hazard *hazard, const struct hazard_party *party)
{
    struct actor actor = {ACTOR_THREAD, MAX(party->line, 0), .thread = DIM3_OF(party->thread),
                          .block = DIM3_OF(hazard->block)};
    return actor;
}

static void add_hazards(const struct analysis *analysis, struct examination *seen,
                        struct suspect *barrier)
{
    for (uint32_t i = 0; i < MIN(analysis->hazard_count, ANALYSIS_MAX_HAZARDS); i++) {
        const struct hazard *hazard = &analysis->hazards[i];
        struct suspect found = {.kind = hazard->kind == HAZARD_READ_WRITE_RACE
                                            ? SUSPECT_READ_WRITE_RACE
                                            : SUSPECT_WRITE_WRITE_RACE,
                                .reach = hazard->between_warps != 0,
                                .shared = true,
                                .first = actor_of(hazard, &hazard->first),
                                .second = actor_of(hazard, &hazard->second)};
        if (hazard->kind == HAZARD_DIVERGENT_BARRIER) {
            *barrier = barrier->first.line ? *barrier : found;
        } else if (hazard->kind != HAZARD_UNINITIALISED &&
                   seen->suspect_count < EXAMINATION_MAX_SUSPECTS) {
            seen->suspects[seen->suspect_count++] = found;
        }
    }
}

static bool fetch(struct laboratory *lab, struct element_query query, struct examination *seen,
                  struct error *err)
{
    struct control_request request = {.call = CONTROL_EXAMINATION, .query = query};
    AUTO_CLOSE int fd = -1;
    if (!service_ask(lab->judging->executor, &request, -1, NULL, &fd, err)) {
        return false;
    }
    if (pread(fd, seen, sizeof *seen, 0) != sizeof *seen) {
        return error_set(err, ERROR_SYSTEM, "the executor's examination cannot be read");
    }
    // It is the box's word.
    seen->suspect_count = MIN(seen->suspect_count, EXAMINATION_MAX_SUSPECTS);
    for (struct suspect *found = seen->suspects; found < seen->suspects + seen->suspect_count;
         found++) {
        tidy_actor(&found->first);
        tidy_actor(&found->second);
        found->place[sizeof found->place - 1] = '\0';
    }
    tidy_actor(&seen->writer);
    tidy_actor(&seen->neighbour);
    tidy_actor(&seen->readers[0]);
    tidy_actor(&seen->readers[1]);
    return true;
}

bool attempt_fetch_array(struct laboratory *lab, size_t argument, uint64_t index,
                         struct examination *seen, struct error *err)
{
    const struct round *round = &lab->round;
    return fetch(lab,
                 (struct element_query){
                     round->places[argument].staged, round->instance.arguments[argument].elements,
                     index, element_describe(round->problem->arguments[argument].type)->bytes},
                 seen, err);
}

bool attempt_fetch(struct laboratory *lab, const struct attempt *attempt, struct examination *seen,
                   struct suspect *barrier, struct error *err)
{
    AUTO_FREE struct analysis *analysis = memory_new(1, sizeof *analysis);
    if (!(attempt->ending == ENDING_PASSED
              ? fetch(lab, (struct element_query){0}, seen, err)
              : attempt_fetch_array(lab, attempt->argument, attempt->index, seen, err)) ||
        !service_fetch(lab->judging->executor, CONTROL_ANALYSIS, analysis, sizeof *analysis, err)) {
        return false;
    }
    *barrier = (struct suspect){0};
    add_hazards(analysis, seen, barrier);
    return true;
}

static bool solve_with(struct laboratory *lab, const struct attempt *about, struct array element,
                       double value, double *expected, struct error *err)
{
    struct slot *slot = lab->judging->slot;
    struct control_request request = {.call = CONTROL_UPLOAD, .array = element};
    uint64_t address =
        lab->round.places[about->argument].expected + about->index * sizeof(struct expected);
    lab->spent += CALL_CHARGE + lab->chosen.cost;
    return service_ask_with(&slot->referee, &request, &value, sizeof value, NULL, err) &&
           referee_solve(slot, &lab->round, err) &&
           read_array(lab, (struct array){address, 1, ELEMENT_DOUBLE}, expected, err);
}

bool attempt_try_input(struct laboratory *lab, const struct attempt *about, size_t argument,
                       uint64_t index, bool *matters, struct error *err)
{
    const struct problem *problem = lab->round.problem;
    enum element_type type = problem->arguments[argument].type;
    const struct element_info *info = element_describe(type);
    const struct instance_data *data = &lab->round.instance.arguments[argument].data;
    struct array element = {lab->round.places[argument].original + index * info->bytes, 1, type};
    double value = 0;
    double changed = 0;
    double usual = 0;
    *matters = false;
    // Integers that have a form may be indices, which the reference trusts.
    bool has_form = problem->prepares || lab->chosen.pattern;
    if ((info->integer && has_form) || !may_go_on(lab)) {
        return true;
    }
    // An example's written answer no longer holds.
    memset(lab->chosen.outputs, 0, sizeof lab->chosen.outputs);
    if (!read_array(lab, element, &value, err)) {
        return false;
    }
    double other = has_form                                 ? value / 2
                   : value - data->low > data->high - value ? data->low
                                                            : data->high;
    if (!solve_with(lab, about, element, other, &changed, err) ||
        !solve_with(lab, about, element, value, &usual, err)) {
        return false;
    }
    *matters = fabs(changed - usual) > about->allowed;
    return true;
}
