// warpjudge inspect: each kernel's resources and occupancy, a timeline, the roofline, and the code.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/explain.h"
#include "cli/local.h"

#define BAR_COLUMNS 40
#define SPANS_SHOWN 24

static double number(const cJSON *object, const char *key)
{
    return json_number_or(object, key, 0);
}

// "4 × 2" for [4, 2, 1].
static void print_sides(const cJSON *sides)
{
    double side[3];
    int count = 1;
    for (int i = 0; i < 3; i++) {
        side[i] = cJSON_GetNumberValue(cJSON_GetArrayItem(sides, i));
        count = side[i] > 1 ? i + 1 : count;
    }
    for (int i = 0; i < count; i++) {
        printf("%s%.0f", i ? " × " : "", side[i]);
    }
}

static void print_occupancy(const cJSON *occupancy)
{
    printf("  occupancy   %.0f of %.0f warps (%.0f%%)", number(occupancy, "warps"),
           number(occupancy, "most_warps"),
           100 * number(occupancy, "warps") / number(occupancy, "most_warps"));
    if (json_member(occupancy, "waves")) {
        printf("; the grid fills the GPU %.3g times", number(occupancy, "waves"));
    }
    fputs("\n  blocks fit ", stdout);
    const cJSON *limit = NULL;
    cJSON_ArrayForEach (limit, json_member(occupancy, "blocks_allowed")) {
        printf(" %.0f by %s%s%s", limit->valuedouble, limit->string ?: "",
               limit->valuedouble == number(occupancy, "blocks") ? " (the limit)" : "",
               limit->next ? "," : "");
    }
    putchar('\n');
}

static void print_kernel(const cJSON *kernel)
{
    printf(number(kernel, "line") > 0 ? "\n%s, line %.0f\n" : "\n%s\n",
           json_string_or(kernel, "name", ""), number(kernel, "line"));
    if (json_member(kernel, "launches")) {
        printf("  launches    %.0f, of up to ", number(kernel, "launches"));
        print_sides(json_member(kernel, "grid"));
        fputs(" blocks of ", stdout);
        print_sides(json_member(kernel, "block"));
        printf(json_member(kernel, "time_us") ? " threads, in %.4g µs\n" : " threads\n",
               number(kernel, "time_us"));
    }
    if (json_member(kernel, "registers")) {
        printf("  a thread    %.0f registers, %.0f bytes spilled, %.0f of stack\n",
               number(kernel, "registers"), number(kernel, "spill_store_bytes"),
               number(kernel, "stack_bytes"));
        printf("  a block     %.0f bytes of static and %.0f of dynamic shared memory\n",
               number(kernel, "static_shared_bytes"), number(kernel, "dynamic_shared_bytes"));
    }
    if (json_member(kernel, "occupancy")) {
        print_occupancy(json_member(kernel, "occupancy"));
    }
}

static void print_span(const cJSON *span, const cJSON *kernels, double total_us)
{
    double start_us = number(span, "start_us");
    double first = floor(BAR_COLUMNS * start_us / total_us);
    double end = BAR_COLUMNS * (start_us + number(span, "duration_us")) / total_us;
    fputs("  |", stdout);
    for (int column = 0; column < BAR_COLUMNS; column++) {
        putchar(column == first || (column > first && column + 0.5 < end) ? '#' : ' ');
    }
    const char *what = json_string_or(span, "kind", "");
    const cJSON *kernel = NULL;
    int index = 0;
    cJSON_ArrayForEach (kernel, kernels) {
        what = index++ == json_number_or(span, "kernel", -1) ? json_string_or(kernel, "name", "")
                                                             : what;
    }
    printf("| %9.1f µs  stream %.0f  %s\n", number(span, "duration_us"), number(span, "stream"),
           what);
}

static void print_timeline(const cJSON *timeline, const cJSON *kernels)
{
    double waited_us = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, json_member(timeline, "waits")) {
        waited_us += number(item, "duration_us");
    }
    printf("\nTimeline of a traced round: %.4g µs, of which the GPU waits %.3g for the host\n",
           number(timeline, "total_us"), waited_us);
    double more = number(timeline, "left_out");
    int shown = 0;
    cJSON_ArrayForEach (item, json_member(timeline, "spans")) {
        if (shown++ < SPANS_SHOWN) {
            print_span(item, kernels, number(timeline, "total_us"));
        } else {
            more++;
        }
    }
    if (more > 0) {
        printf("  and %.0f more\n", more);
    }
}

static void print_roofline(const cJSON *roofline)
{
    printf("\nRoofline: %.0f%% of the limit, which is %s's: %.4g µs against %.4g\n",
           100 * number(roofline, "share"), json_string_or(roofline, "limit", ""),
           number(roofline, "limit_us"), number(roofline, "time_us"));
    printf("  intensity   %.3g operations a byte\n  measured    %.0f GB/s",
           number(roofline, "operations") / number(roofline, "bytes"),
           number(roofline, "peak_gb_per_s"));
    const cJSON *peak = NULL;
    cJSON_ArrayForEach (peak, json_member(roofline, "peak_tflop_per_s")) {
        printf(", %s %.4g%s", peak->string ?: "", peak->valuedouble, peak->next ? "" : " TFLOP/s");
    }
    putchar('\n');
}

void inspect_print(const cJSON *result, const char *source)
{
    (void)source;
    const cJSON *inspection = json_member(result, "inspection");
    const cJSON *kernels = json_member(inspection, "kernels");
    explain_print_advice(result);
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, kernels) {
        print_kernel(item);
    }
    if (json_member(inspection, "timeline")) {
        print_timeline(json_member(inspection, "timeline"), kernels);
    }
    if (json_member(inspection, "roofline")) {
        print_roofline(json_member(inspection, "roofline"));
    }
    cJSON_ArrayForEach (item, json_member(inspection, "missing")) {
        printf("\n%s\n", cJSON_GetStringValue(item) ?: "");
    }
}

static void print_source_line(const char *source, double line)
{
    for (int at = 1; at < line && *source; at++) {
        source += strcspn(source, "\n");
        source += *source == '\n';
    }
    source += strspn(source, " \t");
    printf("// %.0f: %.*s\n", line, (int)strcspn(source, "\r\n"), source);
}

// Each run of instructions follows the line that it came from.
static void print_code(const cJSON *result, const char *kind, const char *source)
{
    const cJSON *kernel = NULL;
    cJSON_ArrayForEach (kernel, json_member(json_member(result, "inspection"), "kernels")) {
        const cJSON *code = json_member(kernel, kind);
        double line = 0;
        if (code) {
            printf("\n// %s: %.0f instructions\n", json_string_or(kernel, "name", ""),
                   number(code, "instructions"));
        }
        const cJSON *row = NULL;
        cJSON_ArrayForEach (row, json_member(code, "rows")) {
            if (number(row, "line") > 0 && number(row, "line") != line) {
                line = number(row, "line");
                print_source_line(source, line);
            }
            printf("%s%s\n", number(row, "line") > 0 ? "    " : "",
                   json_string_or(row, "text", ""));
        }
        if (number(code, "left_out") > 0) {
            printf("// and %.0f more rows\n", number(code, "left_out"));
        }
    }
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    AUTO_JSON cJSON *result = NULL;
    AUTO_BUFFER struct buffer source = {0};
    enum exit_status status = explain_result(invocation, &result, err);
    // Standard input is used up by now, which leaves the lines' numbers without their text.
    if (result && !local_read_source(invocation->operands[1], &source, err)) {
        return EXIT_TROUBLE;
    }
    static const char *const kinds[] = {"ptx", "sass"};
    for (size_t i = 0; i < ARRAY_COUNT(kinds) && !invocation_has(invocation, "json"); i++) {
        if (invocation_has(invocation, kinds[i])) {
            print_code(result, kinds[i], buffer_text(&source));
        }
    }
    return status;
}

const struct command command_inspect = {
    .name = "inspect",
    .operands = "PROBLEM FILE",
    .summary = "Show a file's registers, occupancy, timeline, roofline, PTX and SASS",
    .least_operands = 2,
    .most_operands = 2,
    .options = {OPTION_DEVICE,
                {"ptx", NULL, "also print the PTX, under the lines that it came from"},
                {"sass", NULL, "also print the SASS, likewise"},
                EXPLAIN_OPTIONS},
    .run = run,
};
