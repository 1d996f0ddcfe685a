#include "catalogue/calls.h"

#include "base/embed.h"

EMBED(calls_types, "catalogue/calls.cuh");

// What an array's pointer may point to.
static const char *const pointees[ELEMENT_TYPE_COUNT] = {
    [ELEMENT_FLOAT] = "float, warpjudge_none, warpjudge_neither",
    [ELEMENT_DOUBLE] = "double, warpjudge_none, warpjudge_neither",
    [ELEMENT_HALF] = "__half, warpjudge_none, warpjudge_neither",
    [ELEMENT_BFLOAT16] = "__nv_bfloat16, warpjudge_none, warpjudge_neither",
    [ELEMENT_FP8_E4M3] = "__nv_fp8_e4m3, unsigned char, warpjudge_none",
    [ELEMENT_FP8_E5M2] = "__nv_fp8_e5m2, unsigned char, warpjudge_none",
    [ELEMENT_INT8] = "signed char, char, warpjudge_none",
    [ELEMENT_UINT8] = "unsigned char, char, warpjudge_none",
    [ELEMENT_INT32] = "int, unsigned, warpjudge_none",
    [ELEMENT_UINT32] = "unsigned, int, warpjudge_none",
    [ELEMENT_INT64] = "long, long long, warpjudge_none",
};

void calls_add_types(struct buffer *text)
{
    buffer_puts(text, calls_types);
}

static void add_comma(struct buffer *text)
{
    buffer_puts(text, text->data[text->bytes - 1] == '(' ? "" : ", ");
}

static void add_argument(struct buffer *text, const struct argument *argument, size_t slot)
{
    add_comma(text);
    if (argument_is_array(argument)) {
        buffer_printf(text, "warpjudge_pointer<%s>{warpjudge_values[%zu].warpjudge_address}",
                      pointees[argument->type], slot);
    } else if (element_describe(argument->type)->integer) {
        buffer_printf(text, "warpjudge_whole{warpjudge_values[%zu].warpjudge_integer}", slot);
    } else {
        buffer_printf(text, "warpjudge_fraction{warpjudge_values[%zu].warpjudge_real}", slot);
    }
}

void calls_add_solve(struct buffer *text, const struct problem *problem)
{
    buffer_puts(text, "solve(");
    for (size_t i = 0; i < problem->argument_count; i++) {
        add_argument(text, &problem->arguments[i], i);
    }
    buffer_puts(text, ");\n");
}

static void add_reference_call(struct buffer *text, const struct problem *problem,
                               enum reference_function function, const char *name)
{
    buffer_printf(text, "if (warpjudge_function == %d) %s(", function, name);
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        if (argument->role != ROLE_OUTPUT) {
            add_argument(text, argument, SLOT_COUNT * i + SLOT_INPUT);
        }
        if (argument_is_written(argument) && function != REFERENCE_PREPARE) {
            add_comma(text);
            buffer_printf(text, "(Real *)warpjudge_values[%zu].warpjudge_address",
                          SLOT_COUNT * i + SLOT_EXPECTED);
        }
    }
    for (size_t i = 0; function == REFERENCE_REVIEW && i < problem->argument_count; i++) {
        if (argument_is_written(&problem->arguments[i])) {
            add_argument(text, &problem->arguments[i], SLOT_COUNT * i + SLOT_GIVEN);
        }
    }
    if (function == REFERENCE_PREPARE) {
        buffer_printf(text, ", Random{(unsigned long long)warpjudge_values[%zu].warpjudge_integer}",
                      SLOT_COUNT * problem->argument_count);
    }
    buffer_puts(text, ");\n");
}

void calls_add_reference(struct buffer *text, const struct problem *problem)
{
    add_reference_call(text, problem, REFERENCE_ANSWER, "reference");
    if (problem->prepares) {
        add_reference_call(text, problem, REFERENCE_PREPARE, "prepare");
    }
    if (problem->reviews) {
        add_reference_call(text, problem, REFERENCE_REVIEW, "review");
    }
}
