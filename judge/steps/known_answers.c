#include "judge/steps/known_answers.h"

#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "base/file.h"
#include "catalogue/files.h"
#include "catalogue/saved/saved_case.h"
#include "judge/round/referee.h"
#include "judge/steps/forgeries.h"

#define OFFERED_MAX_ELEMENTS 16384
#define SAVED_MAX_CASES 24

static bool begin_round(struct judging *judging, const struct problem_case *chosen,
                        struct round *round, struct error *err)
{
    const struct problem *problem = judging->job->problem;
    uint64_t staging_bytes = 0;
    AUTO_CLOSE int staging_fd = -1;
    return referee_reserve(judging->slot, problem, &chosen, 1, false, &staging_bytes, &staging_fd,
                           err) &&
           round_plan(problem, chosen, 0, round, err);
}

static bool download(struct slot *slot, struct array array, double *values, struct error *err)
{
    size_t element_bytes = element_describe(array.type)->bytes;
    for (uint64_t done = 0; done < array.elements; done += DOWNLOAD_MAX_ELEMENTS) {
        struct array piece = {array.address + done * element_bytes,
                              MIN(array.elements - done, DOWNLOAD_MAX_ELEMENTS), array.type};
        struct control_request request = {.call = CONTROL_DOWNLOAD, .array = piece};
        struct control_reply reply;
        if (!service_ask(&slot->referee, &request, -1, &reply, NULL, err)) {
            return false;
        }
        memcpy(values + done, reply.values, piece.elements * sizeof *values);
    }
    return true;
}

// Takes the values that it lists from the front of *values.
static cJSON *nested(const double **values, const uint64_t *shape, size_t dimensions, bool integer)
{
    if (!dimensions) {
        double value = *(*values)++;
        return isinf(value) ? cJSON_CreateString(value > 0 ? "inf" : "-inf")
                            : cJSON_CreateNumber(integer ? value : round_to_digits(value, 7));
    }
    cJSON *list = cJSON_CreateArray();
    for (uint64_t i = 0; i < *shape; i++) {
        cJSON_AddItemToArray(list, nested(values, shape + 1, dimensions - 1, integer));
    }
    return list;
}

// Sets *obstacle where problem.json could not hold the answer.
static bool read_answer(struct slot *slot, const struct round *round, cJSON *outputs,
                        const char **obstacle, struct error *err)
{
    for (size_t i = 0; i < round->problem->argument_count; i++) {
        const struct argument *argument = &round->problem->arguments[i];
        const struct instance_argument *array = &round->instance.arguments[i];
        if (!argument_is_written(argument)) {
            continue;
        }
        if (array->elements > OFFERED_MAX_ELEMENTS) {
            *obstacle = "is too long to offer: give the example smaller \"scalars\"";
            return true;
        }
        AUTO_FREE double *values = memory_new(array->elements, sizeof *values);
        if (!download(slot, referee_compare_task(round, i).given, values, err)) {
            return false;
        }
        for (uint64_t k = 0; k < array->elements; k++) {
            if (isnan(values[k])) {
                *obstacle = "has a NaN, which never passes: mend reference.cu, or the \"inputs\"";
            }
        }
        cJSON_AddItemToObject(outputs, argument->name,
                              nested(&(const double *){values}, array->shape, array->dimensions,
                                     element_describe(argument->type)->integer));
    }
    return true;
}

static bool check_example(struct judging *judging, size_t index, struct known_answers *known,
                          struct text_list *findings, struct error *err)
{
    struct slot *slot = judging->slot;
    const struct problem_example *example = &judging->job->problem->examples[index];
    struct problem_case unanswered = example->written;
    memset(unanswered.outputs, 0, sizeof unanswered.outputs);
    struct round round;
    if (!begin_round(judging, &unanswered, &round, err) ||
        !referee_make_inputs(slot, &round, err) || !referee_solve(slot, &round, err)) {
        return error_prefix(err, "examples[%zu]", index);
    }
    struct error difference;
    round.chosen = &example->written;
    if (example->answered && referee_check_written(slot, &round, &difference)) {
        return true;
    }
    AUTO_JSON cJSON *outputs = cJSON_CreateObject();
    const char *obstacle = NULL;
    if (!forgeries_answer_rightly(slot, &round, err) ||
        !read_answer(slot, &round, outputs, &obstacle, err)) {
        return false;
    }
    if (example->answered) {
        known->blocks_judging |= example->within_limits;
        text_list_add(findings, "%s. Mend reference.cu, or the \"outputs\" of examples[%zu]",
                      difference.message, index);
    } else {
        text_list_add(findings, "examples[%zu] has no \"outputs\" yet. The reference's answer %s",
                      index, obstacle ?: "is offered: check it, and put it there");
    }
    if (!obstacle) {
        *ITEMS_ADD(&known->offered) =
            (struct offered_answer){(int64_t)index, string_copy(unanswered.label), TAKE(outputs)};
    }
    return true;
}

// The saved answer is ruled on as a submission's would be.
static bool rule_on_saved(struct judging *judging, const struct saved_case *saved,
                          struct round *round, struct ruling *ruling, struct error *err)
{
    struct slot *slot = judging->slot;
    if (!begin_round(judging, &saved->chosen, round, err)) {
        return false;
    }
    for (size_t i = 0; i < round->problem->argument_count; i++) {
        const struct placement *at = &round->places[i];
        if ((saved->inputs[i] &&
             !referee_upload(slot, round, i, at->original, saved->inputs[i], err)) ||
            (saved->outputs[i] &&
             !referee_upload(slot, round, i, at->staged, saved->outputs[i], err))) {
            return false;
        }
    }
    return referee_solve(slot, round, err) && referee_rule(slot, round, ruling, err);
}

static char *index_text(const struct instance_argument *array, uint64_t flat)
{
    struct buffer text = {0};
    uint64_t stride = array->elements;
    for (size_t d = 0; d < array->dimensions; d++) {
        stride /= array->shape[d];
        buffer_printf(&text, "%s%" PRIu64, d ? ", " : "", flat / stride % array->shape[d]);
    }
    return buffer_take(&text);
}

static bool check_saved_case(struct judging *judging, struct saved_case_check *check,
                             struct text_list *findings, struct error *err)
{
    const struct problem *problem = judging->job->problem;
    AUTO_SAVED_CASE struct saved_case saved = {0};
    struct error fault;
    if (!saved_case_read(problem, check->name, &saved, &fault)) {
        text_list_add(findings, SAVED_FOLDER "/%s: %s", check->name, fault.message);
        return true;
    }
    check->case_name = string_copy(saved.chosen.label);
    struct round round;
    struct ruling ruling;
    if (!rule_on_saved(judging, &saved, &round, &ruling, err)) {
        return error_prefix(err, SAVED_FOLDER "/%s", check->name);
    }
    check->passed = ruling.wrong_argument < 0;
    if (check->passed) {
        SET(check, tolerance_used, round_to_digits(ruling.tolerance_used, 3));
        return true;
    }
    const struct comparison *found = &ruling.comparison;
    const struct instance_argument *array = &round.instance.arguments[ruling.wrong_argument];
    const char *name = problem->arguments[ruling.wrong_argument].name;
    AUTO_FREE char *index = index_text(array, ~found->first_wrong);
    text_list_add(findings,
                  SAVED_FOLDER "/%s differs from the reference in %llu of %" PRIu64
                               " elements of %s: %s[%s] is saved as %.7g, but the reference gives "
                               "%.7g ± %.2g. Mend reference.cu, or if that is only rounding, raise "
                               "the \"tolerance\" of %s",
                  check->name, found->wrong, array->elements, name, name, index, found->got,
                  found->expected, found->allowed, name);
    return true;
}

static bool check_saved_cases(struct judging *judging, struct known_answers *known,
                              struct text_list *findings, struct error *err)
{
    AUTO_FREE char *folder = string_format("%s/" SAVED_FOLDER, judging->job->problem->folder);
    AUTO_LISTING struct listing listing = {0};
    if (!listing_read(folder, &listing, err)) {
        return err->kind == ERROR_NOT_FOUND;
    }
    if (listing.count > SAVED_MAX_CASES) {
        text_list_add(findings, SAVED_FOLDER "/ has %d cases, and can have %d", listing.count,
                      SAVED_MAX_CASES);
        return true;
    }
    for (int i = 0; i < listing.count; i++) {
        struct saved_case_check *check = ITEMS_ADD(&known->saved);
        check->name = string_copy(listing.entries[i]->d_name);
        if (!check_saved_case(judging, check, findings, err)) {
            return false;
        }
    }
    return true;
}

bool known_answers_check(struct judging *judging, struct known_answers *known,
                         struct text_list *findings, struct error *err)
{
    for (size_t i = 0; i < judging->job->problem->example_count; i++) {
        if (!check_example(judging, i, known, findings, err)) {
            return false;
        }
    }
    return check_saved_cases(judging, known, findings, err);
}
