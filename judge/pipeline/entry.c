#include "judge/pipeline/entry.h"

#include "base/buffer.h"
#include "judge/compiler/compiler.h"
#include "judge/pipeline/embed.h"

EMBED(entry_preamble, "judge/pipeline/entry.cuh");

// What an array's pointer may point to.
static const char *const pointees[ELEMENT_TYPE_COUNT] = {
    [ELEMENT_FLOAT] = "float, warpjudge_none, warpjudge_neither",
    [ELEMENT_DOUBLE] = "double, warpjudge_none, warpjudge_neither",
    [ELEMENT_HALF] = "__half, warpjudge_none, warpjudge_neither",
    [ELEMENT_BFLOAT16] = "__nv_bfloat16, warpjudge_none, warpjudge_neither",
    [ELEMENT_FP8_E4M3] = "__nv_fp8_e4m3, unsigned char, warpjudge_none",
    [ELEMENT_INT8] = "signed char, char, warpjudge_none",
    [ELEMENT_UINT8] = "unsigned char, char, warpjudge_none",
    [ELEMENT_INT32] = "int, unsigned, warpjudge_none",
    [ELEMENT_UINT32] = "unsigned, int, warpjudge_none",
    [ELEMENT_INT64] = "long, long long, warpjudge_none",
};

static void open_entry(struct buffer *text)
{
    buffer_puts(text, "extern \"C\" __attribute__((visibility(\"default\")))\n"
                      "int " COMPILER_ENTRY_SYMBOL
                      "(int warpjudge_function, const warpjudge_value *warpjudge_values)\n{\n");
}

static char *close_entry(struct buffer *text)
{
    buffer_puts(text, "return 0;\n}\n");
    return buffer_take(text);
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

char *entry_for_solve(const struct problem *problem)
{
    struct buffer text = {0};
    buffer_puts(&text, entry_preamble);
    open_entry(&text);
    buffer_puts(&text, "solve(");
    for (size_t i = 0; i < problem->argument_count; i++) {
        add_argument(&text, &problem->arguments[i], i);
    }
    buffer_puts(&text, ");\n");
    return close_entry(&text);
}

char *entry_for_main(void)
{
    struct buffer text = {0};
    buffer_puts(&text, entry_preamble);
    open_entry(&text);
    // C++ forbids calling main, and it has several forms; the linker knows it by one name.
    buffer_puts(&text, "extern int warpjudge_main(int, char **, char **) __asm__(\"main\");\n"
                       "char *warpjudge_environment = nullptr;\n"
                       "return warpjudge_main(warpjudge_values[0].warpjudge_integer, (char **)"
                       "warpjudge_values[1].warpjudge_address, &warpjudge_environment);\n}\n");
    return buffer_take(&text);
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

char *entry_for_reference(const struct problem *problem)
{
    struct buffer text = {0};
    buffer_puts(&text, entry_preamble);
    open_entry(&text);
    add_reference_call(&text, problem, REFERENCE_ANSWER, "reference");
    if (problem->prepares) {
        add_reference_call(&text, problem, REFERENCE_PREPARE, "prepare");
    }
    if (problem->reviews) {
        add_reference_call(&text, problem, REFERENCE_REVIEW, "review");
    }
    return close_entry(&text);
}

char *entry_for_nothing(void)
{
    struct buffer text = {0};
    buffer_puts(&text, "union warpjudge_value;\n");
    open_entry(&text);
    return close_entry(&text);
}
