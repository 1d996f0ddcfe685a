#include "cli/report.h"

#include <string.h>

#include "base/memory.h"
#include "protocol/verdict.h"

void report_error(const struct error *err)
{
    if (err->message[0]) {
        fprintf(stderr, "warpjudge: %s\n", err->message);
    }
}

static void report_paragraph(FILE *stream, const char *heading, const char *text)
{
    size_t bytes = strlen(text);
    if (bytes) {
        fputs(heading, stream);
        fwrite(text, 1, bytes - (text[bytes - 1] == '\n'), stream);
        fputc('\n', stream);
    }
}

static void report_timings(FILE *stream, const cJSON *result)
{
    const cJSON *timing = NULL;
    cJSON_ArrayForEach (timing, json_member(result, "timings")) {
        double median_us = json_number_or(timing, "median_us", 0);
        AUTO_FREE char *line = string_format(
            "%s: %g µs (p10 %g, p90 %g, %g rounds), %g GB/s (%.0f%% of peak), %g TFLOP/s",
            json_string_or(timing, "case", ""), median_us, json_number_or(timing, "p10_us", 0),
            json_number_or(timing, "p90_us", 0), json_number_or(timing, "rounds", 0),
            json_number_or(timing, "gb_per_s", 0),
            100 * json_number_or(timing, "floor_us", 0) / median_us,
            json_number_or(timing, "tflop_per_s", 0));
        report_paragraph(stream, "  ", line);
    }
}

static void report_cost(FILE *stream, const cJSON *cost)
{
    if (!cost) {
        return;
    }
    fprintf(stream, "Modelled cost: %.10g units, counted with %s. It is not a time.\n",
            json_number_or(cost, "units", 0), json_string_or(cost, "case", ""));
    const cJSON *part = NULL;
    cJSON_ArrayForEach (part, json_member(cost, "parts")) {
        fprintf(stream, "  %3.0f%%  %s\n", 100 * json_number_or(part, "share", 0),
                json_string_or(part, "name", ""));
    }
}

void report_result(FILE *stream, const char *title, const cJSON *result)
{
    AUTO_FREE char *heading =
        string_format("%s%s%s  (%s)", title ? title : "", title ? ": " : "",
                      json_string_or(result, "verdict", ""), json_string_or(result, "device", "?"));
    report_paragraph(stream, "", heading);
    report_paragraph(stream, "", json_string_or(result, "message", ""));
    report_timings(stream, result);
    report_cost(stream, json_member(result, "cost"));
    const cJSON *note = NULL;
    cJSON_ArrayForEach (note, json_member(result, "notes")) {
        report_paragraph(stream, "Note: ", cJSON_IsString(note) ? note->valuestring : "");
    }
    report_paragraph(stream, "\nThe compiler said:\n",
                     json_string_or(result, "compiler_output", ""));
    report_paragraph(stream, "\nIt printed:\n", json_string_or(result, "stdout", ""));
}

void report_json(const cJSON *json)
{
    AUTO_FREE char *text = json_print_escaped(json);
    puts(text);
    fflush(stdout);
}

enum exit_status report_status(const cJSON *result)
{
    enum verdict verdict = VERDICT_JUDGE_ERROR;
    if (!verdict_parse(json_string_or(result, "verdict", ""), &verdict) ||
        verdict == VERDICT_JUDGE_ERROR) {
        return EXIT_TROUBLE;
    }
    return verdict == VERDICT_ACCEPTED ? EXIT_OK : EXIT_REJECTED;
}
