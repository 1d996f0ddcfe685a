#include "catalogue/starter.h"

#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "catalogue/rules.h"

static void write_includes(struct buffer *text, const struct problem *problem)
{
    buffer_puts(text, "#include <cuda_runtime.h>\n");
    for (size_t i = 0; i < problem->argument_count; i++) {
        const char *header = element_describe(problem->arguments[i].type)->header;
        if (header && !strstr(buffer_text(text), header)) {
            buffer_printf(text, "#include <%s>\n", header);
        }
    }
}

static void write_solve(struct buffer *text, const struct problem *problem, const char *body)
{
    buffer_puts(text, "\n// solve runs on the host. Its arrays are in device memory:\n");
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        if (!argument_is_array(argument)) {
            continue;
        }
        buffer_printf(text, "//   %s", argument->name);
        for (size_t d = 0; d < argument->rules->dimensions; d++) {
            buffer_printf(text, "%s%s", d ? ", " : "[", formula_text(argument->rules->shape[d]));
        }
        const char *arrival = argument->zeroed ? " (arrives zeroed)" : " (arrives uninitialised)";
        buffer_printf(text, "]: %s%s\n", argument->rules->about,
                      argument->role == ROLE_OUTPUT ? arrival : "");
    }
    buffer_printf(text, "%s {\n%s}\n", problem->signature, body);
}

char *starter_empty(const struct problem *problem)
{
    struct buffer text = {0};
    write_includes(&text, problem);
    write_solve(&text, problem, "    \n");
    return buffer_take(&text);
}
