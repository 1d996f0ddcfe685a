#include "catalogue/triton_starter.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/text.h"
#include "catalogue/rules.h"

#define LINE_BYTES 100

const char *triton_dtype_name(enum element_type type)
{
    static const char *const names[ELEMENT_TYPE_COUNT] = {
        [ELEMENT_FLOAT] = "float32",
        [ELEMENT_DOUBLE] = "float64",
        [ELEMENT_HALF] = "float16",
        [ELEMENT_BFLOAT16] = "bfloat16",
        [ELEMENT_FP8_E4M3] = "float8_e4m3fn",
        [ELEMENT_FP8_E5M2] = "float8_e5m2",
        [ELEMENT_INT8] = "int8",
        [ELEMENT_UINT8] = "uint8",
        [ELEMENT_INT32] = "int32",
        [ELEMENT_UINT32] = "uint32",
        [ELEMENT_INT64] = "int64",
    };
    BUG_UNLESS(type < ELEMENT_TYPE_COUNT && names[type]);
    return names[type];
}

// Arguments go by position, so one whose name Python or the starter has taken can be renamed.
static char *python_name(const struct argument *argument)
{
    static const char taken[] = " False None True and as assert async await break class continue "
                                "def del elif else except finally for from global if import in is "
                                "lambda nonlocal not or pass raise return try while with yield tl "
                                "torch triton ";
    AUTO_FREE char *word = string_format(" %s ", argument->name);
    return string_format("%s%s", argument->name, strstr(taken, word) ? "_" : "");
}

static void add_array(struct buffer *text, const struct argument *argument)
{
    AUTO_FREE char *name = python_name(argument);
    buffer_printf(text, "#   %s", name);
    for (size_t d = 0; d < argument->rules->dimensions; d++) {
        buffer_printf(text, "%s%s", d ? ", " : "[", formula_text(argument->rules->shape[d]));
    }
    const char *arrival = argument->zeroed ? " (arrives zeroed)" : " (arrives uninitialised)";
    buffer_printf(text, "], %s: %s%s\n", triton_dtype_name(argument->type), argument->rules->about,
                  argument->role == ROLE_OUTPUT ? arrival : "");
}

static void add_parameters(struct buffer *text, const struct problem *problem, const char *between)
{
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        AUTO_FREE char *name = python_name(argument);
        buffer_printf(text, "%s%s: %s", i ? between : "", name,
                      argument_is_array(argument)                 ? "torch.Tensor"
                      : element_describe(argument->type)->integer ? "int"
                                                                  : "float");
    }
}

char *triton_starter(const struct problem *problem)
{
    struct buffer text = {0};
    buffer_puts(&text, "import torch\nimport triton\nimport triton.language as tl\n\n\n"
                       "# solve runs on the host, and launches @triton.jit kernels. Its tensors "
                       "are on the device:\n");
    for (size_t i = 0; i < problem->argument_count; i++) {
        if (argument_is_array(&problem->arguments[i])) {
            add_array(&text, &problem->arguments[i]);
        }
    }
    AUTO_BUFFER struct buffer line = {0};
    add_parameters(&line, problem, ", ");
    if (line.bytes + strlen("def solve():") <= LINE_BYTES) {
        buffer_printf(&text, "def solve(%s):\n", buffer_text(&line));
    } else {
        buffer_puts(&text, "def solve(\n    ");
        add_parameters(&text, problem, ",\n    ");
        buffer_puts(&text, ",\n):\n");
    }
    buffer_puts(&text, "    pass\n");
    return buffer_take(&text);
}
