#include "judge/round/referee.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "base/address_space.h"
#include "base/memory.h"
#include "catalogue/written.h"
#include "judge/languages/cuda/entry.h"

#define REFERENCE_LIMIT_MS 120000
// An untrusted reference has what a submission has for the emulator's large case.
#define LARGE_CASE_IN_CALLS 4
// Examples are written to seven digits.
#define WRITTEN_TOLERANCE 1e-5
// The room for shifting timed arrays is this share of the device's memory, up to a limit.
#define DEVICE_BYTES_PER_SPARE_BYTE 32
#define MOST_SPARE_BYTES (2 * GIB)

static uint64_t place(uint64_t base, uint64_t *used_bytes, uint64_t bytes)
{
    uint64_t address = base + *used_bytes + ARGUMENT_MARGIN_BYTES;
    *used_bytes += round_up(bytes, BUFFER_ALIGNMENT) + 2 * ARGUMENT_MARGIN_BYTES;
    return address;
}

static uint64_t expected_bytes(const struct round *round, size_t argument)
{
    return round->instance.arguments[argument].elements * sizeof(struct expected);
}

bool round_plan(const struct problem *problem, const struct problem_case *chosen, uint64_t seed,
                struct round *round, struct error *err)
{
    *round =
        (struct round){.problem = problem, .chosen = chosen, .seed = seed, .poison = POISON_WORD};
    if (!instance_draw(problem, chosen, seed, &round->instance, err)) {
        return false;
    }
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        struct placement *at = &round->places[i];
        if (argument_is_array(argument)) {
            at->bytes =
                round->instance.arguments[i].elements * element_describe(argument->type)->bytes;
            at->staged = place(STAGING_BASE, &round->staging_bytes, at->bytes);
        }
        if (argument_is_read(argument)) {
            at->original = place(PRIVATE_BASE, &round->private_bytes, at->bytes);
        }
        if (argument_is_written(argument)) {
            at->expected = place(PRIVATE_BASE, &round->private_bytes, expected_bytes(round, i));
        }
    }
    return (round->staging_bytes <= STAGING_MAX_BYTES &&
            round->private_bytes <= PRIVATE_MAX_BYTES) ||
           error_set(err, ERROR_TOO_LARGE, "the arrays for %s take more than %llu GiB",
                     chosen->label, STAGING_MAX_BYTES / GIB);
}

void round_shift(struct round *round, uint64_t area_bytes, double share)
{
    uint64_t spare_pages = (area_bytes - round->staging_bytes) / DEVICE_PAGE_BYTES;
    uint64_t bytes = (uint64_t)(share * (double)spare_pages) * DEVICE_PAGE_BYTES;
    for (size_t i = 0; i < round->problem->argument_count; i++) {
        round->places[i].staged += argument_is_array(&round->problem->arguments[i]) ? bytes : 0;
    }
}

union call_value round_scalar(const struct round *round, size_t argument)
{
    double value = round->instance.arguments[argument].value;
    return element_describe(round->problem->arguments[argument].type)->integer
               ? (union call_value){.integer = (int64_t)value}
               : (union call_value){.real = value};
}

void round_add_region(struct round_setup *setup, uint64_t address, uint64_t bytes, const char *name)
{
    BUG_UNLESS(setup->region_count < ROUND_MAX_REGIONS);
    struct region *region = &setup->regions[setup->region_count++];
    *region = (struct region){address, bytes, .margin_bytes = ARGUMENT_MARGIN_BYTES};
    snprintf(region->name, sizeof region->name, "%s", name);
}

static bool ask(struct slot *slot, struct control_request request, struct error *err)
{
    return service_ask(&slot->referee, &request, -1, NULL, NULL, err);
}

bool referee_reserve(struct slot *slot, const struct problem *problem,
                     const struct problem_case *const *cases, size_t case_count, bool timed,
                     uint64_t *staging_bytes, int *staging_fd, struct error *err)
{
    uint64_t private_bytes = 0;
    *staging_bytes = 0;
    for (size_t i = 0; i < case_count; i++) {
        struct round round;
        if (!round_plan(problem, cases[i], 0, &round, err)) {
            return false;
        }
        *staging_bytes =
            round.staging_bytes > *staging_bytes ? round.staging_bytes : *staging_bytes;
        private_bytes = round.private_bytes > private_bytes ? round.private_bytes : private_bytes;
    }
    uint64_t spare_bytes =
        MIN(slot->judge->device.memory_bytes / DEVICE_BYTES_PER_SPARE_BYTE, MOST_SPARE_BYTES);
    *staging_bytes = round_up(MIN(*staging_bytes + (timed ? spare_bytes : 0), STAGING_MAX_BYTES),
                              DEVICE_PAGE_BYTES);
    struct control_request request = {
        .call = CONTROL_RESERVE,
        .reserve = {*staging_bytes, round_up(private_bytes, DEVICE_PAGE_BYTES)}};
    slot->memory_reserved = true;
    return service_ask(&slot->referee, &request, -1, NULL, staging_fd, err);
}

bool referee_release(struct slot *slot, struct error *err)
{
    slot->memory_reserved = false;
    return ask(slot, (struct control_request){.call = CONTROL_RESERVE}, err);
}

bool referee_has_reference(const struct slot *slot, const struct problem *problem)
{
    return strcmp(slot->loaded_reference, problem->version) == 0;
}

bool referee_load(struct slot *slot, const struct problem *problem,
                  const struct compilation *reference, struct error *err)
{
    struct control_reply reply;
    slot->loaded_reference[0] = '\0';
    if (!service_start_runner(&slot->referee, &reference->library, NULL, err) ||
        !service_ask_with(&slot->referee, &(struct control_request){.call = CONTROL_LOAD},
                          reference->device_code.data, reference->device_code.bytes, &reply, err)) {
        return false;
    }
    if (reply.outcome == CONTROL_VERDICT) {
        slot->guest.failed = problem->untrusted;
        return error_set(err, ERROR_SYSTEM, "the reference of %s: %s", problem->slug,
                         reply.message);
    }
    memcpy(slot->loaded_reference, problem->version, sizeof slot->loaded_reference);
    return true;
}

static bool call_reference(struct slot *slot, const struct round *round,
                           enum reference_function function, struct error *err)
{
    const struct problem *problem = round->problem;
    bool emulated = slot->judge->device.emulated;
    struct call call = {.request.function = function,
                        .limit_ms = REFERENCE_LIMIT_MS,
                        .emulated = emulated,
                        .observer = round->observer};
    if (problem->untrusted) {
        call.limit_ms = slot->judge->call_limit_ms * (emulated ? LARGE_CASE_IN_CALLS : 1);
        call.job_time = &slot->guest.time;
        call.observer = slot->guest.observer;
    }
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        const struct placement *at = &round->places[i];
        union call_value *slots = &call.request.values[SLOT_COUNT * i];
        if (!argument_is_array(argument)) {
            slots[SLOT_INPUT] = round_scalar(round, i);
        }
        if (argument_is_read(argument)) {
            slots[SLOT_INPUT].address = at->original;
            round_add_region(&call.setup, at->original, at->bytes, argument->name);
        }
        if (argument_is_written(argument)) {
            slots[SLOT_EXPECTED].address = at->expected;
            round_add_region(&call.setup, at->expected, expected_bytes(round, i), argument->name);
        }
        if (argument_is_written(argument) && function == REFERENCE_REVIEW) {
            slots[SLOT_GIVEN].address = at->staged;
            round_add_region(&call.setup, at->staged, at->bytes, argument->name);
        }
    }
    call.request.values[SLOT_COUNT * problem->argument_count].address = ~round->seed;
    AUTO_OUTCOME struct call_outcome outcome = {0};
    bool ran = call_run(&slot->referee, &call, &outcome, err);
    slot->guest.cancelled |= ran && outcome.verdict == VERDICT_CANCELLED;
    slot->guest.failed |= problem->untrusted && outcome.verdict != VERDICT_CANCELLED &&
                          (ran ? outcome.verdict != VERDICT_ACCEPTED : outcome.service_lost);
    return ran &&
           (outcome.verdict == VERDICT_ACCEPTED ||
            error_set(err, ERROR_SYSTEM, "the reference of %s failed for %s: %s %s", problem->slug,
                      round->chosen->label, outcome.message, buffer_text(&outcome.output)));
}

static struct array array_at(const struct round *round, size_t argument, uint64_t address)
{
    return (struct array){address, round->instance.arguments[argument].elements,
                          round->problem->arguments[argument].type};
}

bool referee_upload(struct slot *slot, const struct round *round, size_t argument, uint64_t address,
                    const double *values, struct error *err)
{
    struct array array = array_at(round, argument, address);
    return service_ask_with(&slot->referee,
                            &(struct control_request){.call = CONTROL_UPLOAD, .array = array},
                            values, array.elements * sizeof *values, NULL, err);
}

static bool write_input(struct slot *slot, const struct round *round, size_t argument,
                        struct error *err)
{
    struct written_input input = {round->problem, round->chosen, &round->instance, round->seed,
                                  argument};
    AUTO_FREE double *values = NULL;
    return written_input_values(&input, &values, err) &&
           referee_upload(slot, round, argument, round->places[argument].original, values, err);
}

static bool draw_input(struct slot *slot, const struct round *round, size_t argument,
                       struct error *err)
{
    struct array array = array_at(round, argument, round->places[argument].original);
    const struct instance_data *data = &round->instance.arguments[argument].data;
    // Each array reads the generator's sequence from a place far from the others'.
    uint64_t seed = round->seed + (argument + 1) * 0xD1B54A32D192ED03;
    return ask(
        slot,
        (struct control_request){.call = CONTROL_GENERATE,
                                 .generate = {array, seed, data->low, data->high, data->spike}},
        err);
}

static bool draw_inputs(struct slot *slot, const struct round *round, struct error *err)
{
    const struct problem *problem = round->problem;
    for (size_t i = 0; i < problem->argument_count; i++) {
        if (argument_is_read(&problem->arguments[i]) && !draw_input(slot, round, i, err)) {
            return false;
        }
    }
    return !problem->prepares || call_reference(slot, round, REFERENCE_PREPARE, err);
}

bool referee_make_inputs(struct slot *slot, const struct round *round, struct error *err)
{
    bool made = !case_draws_inputs(round->problem, round->chosen) || draw_inputs(slot, round, err);
    for (size_t i = 0; made && i < round->problem->argument_count; i++) {
        made = !case_writes_input(round->chosen, i) || write_input(slot, round, i, err);
    }
    return made;
}

bool referee_fill(struct slot *slot, uint64_t address, uint64_t bytes, uint32_t word,
                  struct error *err)
{
    return ask(slot,
               (struct control_request){.call = CONTROL_FILL,
                                        .block = {.to = address, .bytes = bytes, .word = word}},
               err);
}

struct compare_task referee_compare_task(const struct round *round, size_t argument)
{
    const struct instance_argument *drawn = &round->instance.arguments[argument];
    uint64_t row = drawn->elements && drawn->dimensions ? drawn->shape[drawn->dimensions - 1] : 1;
    uint64_t rows = drawn->elements / row;
    return (struct compare_task){
        .given = array_at(round, argument, round->places[argument].staged),
        .expected = round->places[argument].expected,
        .tolerance = drawn->tolerance,
        .floor = drawn->floor,
        .row_elements = row,
        .map_rows = rows < MAP_MAX_ROWS ? rows : MAP_MAX_ROWS,
        .map_columns = row < MAP_MAX_COLUMNS ? row : MAP_MAX_COLUMNS,
        .poison = round->poison,
    };
}

static bool compare(struct slot *slot, struct compare_task task, struct comparison *comparison,
                    struct error *err)
{
    struct control_reply reply;
    if (!service_ask(&slot->referee,
                     &(struct control_request){.call = CONTROL_COMPARE, .compare = task}, -1,
                     &reply, NULL, err)) {
        return false;
    }
    *comparison = reply.comparison;
    return true;
}

// A fault in the relay or the emulator would hit reference and submission alike; this catches it.
static bool check_written_answer(struct slot *slot, const struct round *round, size_t argument,
                                 struct error *err)
{
    const struct argument *output = &round->problem->arguments[argument];
    struct compare_task task = referee_compare_task(round, argument);
    if (!element_describe(output->type)->integer) {
        task.tolerance = fmax(task.tolerance, WRITTEN_TOLERANCE);
    }
    struct comparison found;
    if (!referee_upload(slot, round, argument, task.given.address, round->chosen->outputs[argument],
                        err) ||
        !compare(slot, task, &found, err)) {
        return false;
    }
    slot->guest.failed |= round->problem->untrusted && found.wrong;
    return !found.wrong ||
           error_set(err, ERROR_SYSTEM,
                     "%s/problem.json: in the example %s, element %llu of %s is written as %.7g, "
                     "but the reference gives %.7g",
                     round->problem->slug, round->chosen->label, ~found.first_wrong, output->name,
                     found.got, found.expected);
}

bool referee_check_written(struct slot *slot, const struct round *round, struct error *err)
{
    for (size_t i = 0; i < round->problem->argument_count; i++) {
        if (round->chosen->outputs[i] && !check_written_answer(slot, round, i, err)) {
            return false;
        }
    }
    return true;
}

bool referee_solve(struct slot *slot, const struct round *round, struct error *err)
{
    const struct problem *problem = round->problem;
    for (size_t i = 0; i < problem->argument_count; i++) {
        if (argument_is_written(&problem->arguments[i]) &&
            !referee_fill(slot, round->places[i].expected, expected_bytes(round, i), 0, err)) {
            return false;
        }
    }
    return call_reference(slot, round, REFERENCE_ANSWER, err) &&
           referee_check_written(slot, round, err);
}

bool referee_stage(struct slot *slot, const struct round *round, struct error *err)
{
    bool staged = true;
    for (size_t i = 0; staged && i < round->problem->argument_count; i++) {
        const struct argument *argument = &round->problem->arguments[i];
        const struct placement *at = &round->places[i];
        if (argument_is_read(argument)) {
            staged = ask(slot,
                         (struct control_request){.call = CONTROL_COPY,
                                                  .block = {at->staged, at->original, at->bytes}},
                         err);
        } else if (argument_is_written(argument)) {
            staged = referee_fill(slot, at->staged, at->bytes, argument->zeroed ? 0 : round->poison,
                                  err);
        }
    }
    return staged;
}

bool referee_rule(struct slot *slot, const struct round *round, struct ruling *ruling,
                  struct error *err)
{
    const struct problem *problem = round->problem;
    ruling->wrong_argument = -1;
    ruling->tolerance_used = 0;
    if (problem->reviews && !call_reference(slot, round, REFERENCE_REVIEW, err)) {
        return false;
    }
    for (size_t i = 0; i < problem->argument_count && ruling->wrong_argument < 0; i++) {
        if (argument_is_written(&problem->arguments[i])) {
            ruling->task = referee_compare_task(round, i);
            if (!compare(slot, ruling->task, &ruling->comparison, err)) {
                return false;
            }
            ruling->tolerance_used =
                fmax(ruling->tolerance_used, ruling->comparison.tolerance_used);
            ruling->wrong_argument = ruling->comparison.wrong ? (int)i : -1;
        }
    }
    return true;
}

bool referee_find_change(struct slot *slot, const struct round *round,
                         struct changed_input *changed, struct error *err)
{
    *changed = (struct changed_input){.argument = -1};
    for (size_t i = 0; i < round->problem->argument_count && changed->argument < 0; i++) {
        const struct argument *argument = &round->problem->arguments[i];
        const struct placement *at = &round->places[i];
        if (!argument_is_read_only(argument)) {
            continue;
        }
        struct control_request request = {.call = CONTROL_FIND_CHANGE,
                                          .block = {at->staged, at->original, at->bytes}};
        struct control_reply reply;
        if (!service_ask(&slot->referee, &request, -1, &reply, NULL, err)) {
            return false;
        }
        if (reply.comparison.first_wrong) {
            changed->argument = (int)i;
            changed->element =
                ~reply.comparison.first_wrong / element_describe(argument->type)->bytes;
        }
    }
    return true;
}
