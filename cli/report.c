#include "cli/report.h"

#include <string.h>

#define SHOWN_VALUES 10

void report_error(const struct error *err)
{
    if (err->message[0]) {
        fprintf(stderr, "warpjudge: %s\n", err->message);
    }
}

static void report_paragraph(FILE *stream, const char *heading, const char *text)
{
    size_t bytes = strlen(text ?: "");
    if (bytes) {
        fputs(heading, stream);
        fwrite(text, 1, bytes - (text[bytes - 1] == '\n'), stream);
        fputc('\n', stream);
    }
}

static void report_timing(FILE *stream, const struct result_timing *timing)
{
    fprintf(
        stream, "  %s: %g µs (p10 %g, p90 %g, %d rounds), %g GB/s (%.0f%% of peak), %g TFLOP/s\n",
        timing->case_name, timing->median_us, timing->p10_us, timing->p90_us, (int)timing->rounds,
        timing->gb_per_s, 100 * timing->floor_us / timing->median_us, timing->tflop_per_s);
}

static void report_cost(FILE *stream, const struct result_cost *cost)
{
    fprintf(stream, "Modelled cost: %.10g units, counted with %s. It is not a time.\n", cost->units,
            cost->case_name);
    if (cost->checked_case) {
        fprintf(stream, "The largest case that was run: %s.\n", cost->checked_case);
    }
    FOR_ITEMS (part, &cost->parts) {
        fprintf(stream, "  %3.0f%%  %s\n", 100 * part->share, part->name);
    }
}

static void report_outputs(FILE *stream, const struct result_outputs *outputs)
{
    fprintf(stream, "With %s, it wrote:\n", outputs->case_name);
    FOR_ITEMS (array, &outputs->arrays) {
        fprintf(stream, "  %s =", array->name);
        for (size_t i = 0; i < array->values.count && i < SHOWN_VALUES; i++) {
            fprintf(stream, " %s", array->values.items[i]);
        }
        fputs(array->values.count > SHOWN_VALUES ? " ...\n" : "\n", stream);
    }
}

static void report_values(FILE *stream, const char *name, const char *role,
                          const struct text_list *values)
{
    if (values->count) {
        fprintf(stream, "  %s %s:", name, role);
        FOR_ITEMS (value, values) {
            fprintf(stream, " %s", *value);
        }
        fputc('\n', stream);
    }
}

void report_examination(FILE *stream, const struct result *result)
{
    const struct result_cause *cause = result->cause ?: result->warning;
    if (!cause) {
        return;
    }
    report_paragraph(stream, result->cause ? "\nCause: " : "\nWarning: ", cause->text);
    report_paragraph(stream, "Next: ", cause->next_step);
    report_paragraph(stream, "    ", cause->new_line);
    FOR_ITEMS (array, &cause->arrays) {
        report_values(stream, array->name, "given", &array->given);
        report_values(stream, array->name, "written", &array->got);
        report_values(stream, array->name, "expected", &array->expected);
    }
}

void report_result(FILE *stream, const char *title, const struct result *result)
{
    fprintf(stream, "%s%s%s  (%s)\n", title ?: "", title ? ": " : "", verdict_name(result->verdict),
            result->device ?: "?");
    report_paragraph(stream, "", result->message);
    FOR_ITEMS (timing, &result->timings) {
        report_timing(stream, timing);
    }
    if (result->cost) {
        report_cost(stream, result->cost);
    }
    if (result->outputs) {
        report_outputs(stream, result->outputs);
    }
    if (result->failure && result->has_seed) {
        fprintf(stream, "To draw the same inputs again, give `warpjudge judge` --seed %lld.\n",
                (long long)result->seed);
    }
    for (size_t i = 0, count = result->compiler_options.count; i < count; i++) {
        fprintf(stream, "%s %s%s", i ? "" : "Compiled with", result->compiler_options.items[i],
                i + 1 == count ? "\n" : "");
    }
    FOR_ITEMS (note, &result->notes) {
        report_paragraph(stream, "Note: ", *note);
    }
    report_paragraph(stream, "\nThe compiler said:\n", result->compiler_output);
    report_paragraph(stream, "\nIt printed:\n", result->output);
}

void report_json(const cJSON *json)
{
    AUTO_FREE char *text = json_print_escaped(json);
    puts(text);
    fflush(stdout);
}

void report_result_json(const struct result *result, const char *file)
{
    struct result shown = *result;
    shown.attachment = NULL;
    AUTO_JSON cJSON *json = result_to_json(&shown);
    if (file) {
        json_add_text(json, "file", file);
    }
    report_json(json);
}

enum exit_status report_status(enum verdict verdict)
{
    if (verdict == VERDICT_JUDGE_ERROR) {
        return EXIT_TROUBLE;
    }
    return verdict == VERDICT_ACCEPTED ? EXIT_OK : EXIT_REJECTED;
}
