// The program's own parts come first, each in a namespace, and the solution comes last, so that
// neither its names nor its macros can disturb them.
#include "checker/standalone.h"

#include "protocol/nvcc_options.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/embed.h"
#include "base/memory.h"
#include "base/source_text.h"
#include "base/text.h"
#include "catalogue/calls.h"
#include "catalogue/catalogue.h"
#include "catalogue/written.h"

// The very code that a judge makes inputs and compares with.
EMBED(standalone_elements, "catalogue/element.h");
EMBED(standalone_tasks, "checker/kernels.h");
EMBED(standalone_kernels, "checker/kernels.cu");
EMBED(standalone_round, "checker/standalone.cuh");

// The solution starts after a multiple of this many lines, so that its numbers are easy to read.
#define ROUND_LINES 100
// A larger example gets drawn inputs.
#define MOST_LISTED_ELEMENTS 65536

char *standalone_name(const char *slug)
{
    return string_format("%s-standalone.cu", slug);
}

bool standalone_choose(const struct problem *problem, const cJSON *sizes, const char *label,
                       struct problem_case *chosen, struct error *err)
{
    if (sizes) {
        return problem_case_from_json(problem, sizes, chosen, err);
    }
    for (size_t i = 0; label && i < problem->case_count; i++) {
        if (strcmp(problem->cases[i].label, label) == 0) {
            *chosen = problem->cases[i];
            return true;
        }
    }
    *chosen = problem_case_within(problem, INFINITY);
    return true;
}

// The rest of the line, where it is that directive; or NULL.
static const char *directive(const char *line, const char *name)
{
    line += strspn(line, " \t");
    if (*line != '#') {
        return NULL;
    }
    line += 1 + strspn(line + 1, " \t");
    if (!text_starts_with(line, name)) {
        return NULL;
    }
    return line + strlen(name) + strspn(line + strlen(name), " \t");
}

// Files on their way into namespaces, where no header may be included.
struct parts {
    struct buffer includes;
    struct buffer body;
    struct buffer undefinitions;
};

static void parts_free(struct parts *parts)
{
    buffer_free(&parts->includes);
    buffer_free(&parts->body);
    buffer_free(&parts->undefinitions);
}

static void add_file(struct parts *parts, const char *text)
{
    AUTO_BUFFER struct buffer cleaned = {0};
    source_text_clean(text, strlen(text), &cleaned);
    char *rest = cleaned.data;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        const char *header = directive(line, "include");
        const char *macro = directive(line, "define");
        if (header && *header == '<' && !strstr(buffer_text(&parts->includes), header)) {
            buffer_printf(&parts->includes, "#include %s\n", header);
        }
        if (macro) {
            buffer_printf(&parts->undefinitions, "#undef %.*s\n", (int)strcspn(macro, "( \t"),
                          macro);
        }
        // A name with C linkage ignores its namespace.
        line += text_starts_with(line, "extern \"C\" __global__") ? strlen("extern \"C\" ") : 0;
        if (!header && !directive(line, "pragma once")) {
            buffer_printf(&parts->body, "%s\n", line);
        }
    }
    buffer_puts(&parts->body, "\n");
}

static bool add_problem(struct parts *parts, const struct problem *problem, struct error *err)
{
    AUTO_BUFFER struct buffer helpers = {0};
    if (!catalogue_read_helpers(&helpers, err)) {
        return false;
    }
    buffer_puts(&parts->body, "namespace problem {\n\n");
    add_file(parts, buffer_text(&helpers));
    add_file(parts, problem->reference);
    buffer_puts(&parts->body, "void call(int warpjudge_function, const warpjudge_value "
                              "*warpjudge_values)\n{\n");
    calls_add_reference(&parts->body, problem);
    buffer_puts(&parts->body, "}\n\n} // namespace problem\n\n");
    return true;
}

static bool is_too_large_to_list(const struct standalone *standalone,
                                 const struct instance *instance)
{
    bool large = false;
    for (size_t i = 0; i < standalone->problem->argument_count; i++) {
        large |= instance->arguments[i].elements > MOST_LISTED_ELEMENTS;
    }
    return large && standalone->chosen->kind == CASE_EXAMPLE;
}

static bool add_listed(struct buffer *text, const struct written_input *input, struct error *err)
{
    AUTO_FREE double *values = NULL;
    if (!written_input_values(input, &values, err)) {
        return false;
    }
    buffer_printf(text, "static const double listed_%zu[] = {", input->argument);
    for (uint64_t i = 0; i < input->instance->arguments[input->argument].elements; i++) {
        buffer_puts(text, i % 4 ? " " : "\n    ");
        if (isinf(values[i])) {
            buffer_puts(text, values[i] < 0 ? "-INFINITY," : "INFINITY,");
        } else {
            // A whole number keeps a point, so that it is a double and -0 keeps its sign.
            bool whole = values[i] == floor(values[i]) && fabs(values[i]) < 0x1p53;
            buffer_printf(text, whole ? "%.1f," : "%#.17g,", values[i]);
        }
    }
    buffer_puts(text, "\n};\n");
    return true;
}

static void add_argument(struct buffer *text, const struct argument *argument,
                         const struct instance_argument *drawn)
{
    uint64_t elements = argument_is_array(argument) ? drawn->elements : 0;
    buffer_printf(
        text,
        "    {\"%s\", referee::element_type(%d), %d, %d, %d, %d, %" PRIu64 ", %" PRIu64 ",\n"
        "     %.17g, %.17g, %.17g, %.17g, %.17g, %.17g",
        argument->name, argument->type, argument_is_read(argument), argument_is_written(argument),
        argument_is_read_only(argument), argument->zeroed, elements,
        elements * element_describe(argument->type)->bytes, drawn->value, drawn->data.low,
        drawn->data.high, drawn->data.spike, drawn->tolerance, drawn->floor);
}

static bool add_case(struct buffer *text, const struct standalone *standalone, struct error *err)
{
    const struct problem *problem = standalone->problem;
    struct instance instance;
    if (!instance_draw(problem, standalone->chosen, standalone->seed, &instance, err)) {
        return false;
    }
    bool listed = !is_too_large_to_list(standalone, &instance);
    bool shaped = !listed || case_draws_inputs(problem, standalone->chosen);
    buffer_printf(
        text,
        "constexpr char label[] = \"%s\";\n"
        "constexpr unsigned long long seed = %" PRIu64 "ULL;\n"
        "constexpr bool shaped = %s;\n"
        "enum { REFERENCE_ANSWER = %d, REFERENCE_PREPARE = %d, REFERENCE_REVIEW = %d };\n"
        "enum { SLOT_INPUT = %d, SLOT_EXPECTED = %d, SLOT_GIVEN = %d, SLOT_COUNT = %d };\n",
        standalone->chosen->label, standalone->seed, shaped ? "true" : "false", REFERENCE_ANSWER,
        REFERENCE_PREPARE, REFERENCE_REVIEW, SLOT_INPUT, SLOT_EXPECTED, SLOT_GIVEN, SLOT_COUNT);
    AUTO_BUFFER struct buffer rows = {0};
    for (size_t i = 0; i < problem->argument_count; i++) {
        add_argument(&rows, &problem->arguments[i], &instance.arguments[i]);
        if (listed && case_writes_input(standalone->chosen, i)) {
            struct written_input input = {problem, standalone->chosen, &instance, standalone->seed,
                                          i};
            if (!add_listed(text, &input, err)) {
                return false;
            }
            buffer_printf(&rows, ", listed_%zu", i);
        }
        buffer_puts(&rows, "},\n");
    }
    buffer_printf(text,
                  "\nstatic const struct argument {\n"
                  "    const char *name;\n"
                  "    referee::element_type type;\n"
                  "    bool read, written, read_only, zeroed;\n"
                  "    uint64_t elements, bytes;\n"
                  "    double value, low, high, spike, tolerance, floor;\n"
                  "    const double *listed;\n"
                  "} arguments[] = {\n%s};\n\n",
                  buffer_text(&rows));
    return true;
}

static bool add_harness(struct buffer *text, const struct standalone *standalone, struct error *err)
{
    CLEANUP(parts_free) struct parts parts = {0};
    buffer_puts(&parts.includes, "#include <stdio.h>\n#include <stdlib.h>\n");
    buffer_puts(&parts.body, "namespace referee {\n\n");
    add_file(&parts, standalone_elements);
    add_file(&parts, standalone_tasks);
    add_file(&parts, standalone_kernels);
    buffer_puts(&parts.body, "} // namespace referee\n\n");
    if (!add_problem(&parts, standalone->problem, err) || !add_case(&parts.body, standalone, err)) {
        return false;
    }
    add_file(&parts, standalone_round);
    buffer_printf(text, "\n%s\n", buffer_text(&parts.includes));
    calls_add_types(text);
    buffer_printf(text,
                  "\nvoid warpjudge_solve(const warpjudge_value *warpjudge_values);\n"
                  "extern \"C\" cudaError_t cudaProfilerStart();\n"
                  "extern \"C\" cudaError_t cudaProfilerStop();\n\n"
                  "#pragma nv_diag_suppress 177 // of helpers that this reference does not use\n"
                  "namespace warpjudge {\n%s} // namespace warpjudge\n"
                  "#pragma nv_diag_default 177\n\n"
                  "int main()\n{\n    return warpjudge::play_round();\n}\n\n"
                  "%s#define main warpjudge_unused_main\n",
                  buffer_text(&parts.body), buffer_text(&parts.undefinitions));
    return true;
}

static void add_instructions(struct buffer *text, const struct standalone *standalone,
                             const char *source, size_t lines_before)
{
    const char *slug = standalone->problem->slug;
    AUTO_FREE char *name = standalone_name(slug);
    buffer_printf(text,
                  "// A solution to %s, with inputs and a check for %s.\n"
                  "// It ends the file: line 1 of it is line %zu here.\n//\n"
                  "//   nvcc -O3 -lineinfo %s --extended-lambda --expt-relaxed-constexpr \\\n"
                  "//     %s -o %s",
                  slug, standalone->chosen->label, lines_before + 1,
                  strstr(source, "wgmma") ? "-gencode arch=compute_90a,code=sm_90a"
                                          : "-arch=native",
                  name, slug);
    AUTO_WORDS struct words options = {0};
    (void)!nvcc_options_read(source, strlen(source), &options, &(int){0}, &(struct error){0});
    for (size_t i = 0; i < options.count; i++) {
        buffer_printf(text, " %s", options.items[i]);
    }
    buffer_puts(text, strstr(source, "cuTensorMapEncodeTiled(") ? " -lcuda" : "");
    static const char *const tools[] = {
        "",
        "compute-sanitizer --kernel-name-exclude kns=warpjudge ",
        "compute-sanitizer --kernel-name-exclude kns=warpjudge --tool racecheck ",
        "ncu --profile-from-start off --set full --import-source yes -f -o report ",
        "nsys profile --capture-range cudaProfilerApi --stats true ",
        "cuda-gdb -ex 'break solve' -ex run ",
    };
    for (size_t i = 0; i < ARRAY_COUNT(tools); i++) {
        buffer_printf(text, "\n//   %s./%s", tools[i], slug);
    }
    buffer_puts(text, "\n//\n// For cuda-gdb, build with -g -G in place of -O3 -lineinfo. Add "
                      "-rdc=true if kernels\n"
                      "// launch kernels, and -I for CUTLASS.\n");
}

static size_t count_lines(const struct buffer *text)
{
    size_t lines = 0;
    for (size_t i = 0; i < text->bytes; i++) {
        lines += text->data[i] == '\n';
    }
    return lines;
}

static void add_solution(struct buffer *program, char *source, const struct problem *problem)
{
    for (const char *line; (line = strsep(&source, "\n"));) {
        const char *header = directive(line, "include");
        bool empty = header && (text_starts_with(header, "\"solve.h\"") ||
                                text_starts_with(header, "<solve.h>"));
        buffer_printf(program, "%s%s\n", empty ? "// " : "", line);
    }
    buffer_puts(program, "\nvoid warpjudge_solve(const warpjudge_value *warpjudge_values)\n{\n");
    calls_add_solve(program, problem);
    buffer_puts(program, "}\n");
}

bool standalone_write(const struct standalone *standalone, struct buffer *program,
                      struct error *err)
{
    if (memchr(standalone->source, '\0', standalone->source_bytes)) {
        return error_set(err, ERROR_INVALID, "the source has NUL bytes; save it as UTF-8");
    }
    AUTO_BUFFER struct buffer source = {0};
    AUTO_BUFFER struct buffer harness = {0};
    source_text_clean(standalone->source, standalone->source_bytes, &source);
    if (!add_harness(&harness, standalone, err)) {
        return false;
    }
    AUTO_BUFFER struct buffer head = {0};
    add_instructions(&head, standalone, buffer_text(&source), 0);
    size_t lines = count_lines(&head) + count_lines(&harness) + 1;
    size_t lines_before = (lines / ROUND_LINES + 1) * ROUND_LINES;
    buffer_free(&head);
    add_instructions(&head, standalone, buffer_text(&source), lines_before);
    buffer_printf(program, "%s%s", buffer_text(&head), buffer_text(&harness));
    for (; lines < lines_before; lines++) {
        buffer_puts(program, "\n");
    }
    buffer_puts(program, "// ---- The solution ----\n");
    add_solution(program, source.data, standalone->problem);
    return true;
}
