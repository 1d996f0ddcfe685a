#include "catalogue/starter.h"

#include <ctype.h>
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

// An identifier like `wish` that no argument has.
static char *unused_name(const struct problem *problem, const char *wish)
{
    struct buffer name = {0};
    buffer_puts(&name, isdigit((unsigned char)*wish) ? "run_" : "");
    for (; *wish; wish++) {
        buffer_append(&name, *wish == '-' ? "_" : wish, 1);
    }
    while (problem_find_argument(problem, buffer_text(&name)) < problem->argument_count) {
        buffer_puts(&name, "_");
    }
    return buffer_take(&name);
}

char *starter_with_kernel(const struct problem *problem)
{
    AUTO_FREE char *wish = string_format("%s_kernel", problem->slug);
    AUTO_FREE char *kernel = unused_name(problem, wish);
    AUTO_FREE char *threads = unused_name(problem, "threads");
    AUTO_FREE char *blocks = unused_name(problem, "blocks");
    struct buffer text = {0};
    write_includes(&text, problem);
    buffer_printf(&text,
                  "\n// A kernel runs on the GPU, once in each thread of its launch.\n"
                  "__global__ void %s%s {\n"
                  "    // TODO: choose this thread's share of the work, from blockIdx,\n"
                  "    // blockDim and threadIdx, and do it. Stay inside the arrays.\n"
                  "    \n"
                  "}\n",
                  kernel, strchr(problem->signature, '('));

    AUTO_BUFFER struct buffer body = {0};
    buffer_printf(&body,
                  "    int %s = 256; // in each block\n"
                  "    int %s = 1; // TODO: enough for all of the work\n"
                  "    %s<<<%s, %s>>>(",
                  threads, blocks, kernel, blocks, threads);
    for (size_t i = 0; i < problem->argument_count; i++) {
        buffer_printf(&body, "%s%s", i ? ", " : "", problem->arguments[i].name);
    }
    buffer_puts(&body, ");\n");
    write_solve(&text, problem, buffer_text(&body));
    return buffer_take(&text);
}
