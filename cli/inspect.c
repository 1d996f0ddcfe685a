// warpjudge inspect: each kernel's resources and occupancy, a timeline, the roofline, and the code.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/explain.h"
#include "cli/local.h"

#define BAR_COLUMNS 40
#define SPANS_SHOWN 24

// "4 × 2" for [4, 2, 1].
static void print_sides(const int64_t sides[3])
{
    int count = sides[2] > 1 ? 3 : sides[1] > 1 ? 2 : 1;
    for (int i = 0; i < count; i++) {
        printf("%s%" PRId64, i ? " × " : "", sides[i]);
    }
}

static void print_occupancy(const struct result_occupancy *occupancy)
{
    printf("  occupancy   %d of %d warps (%.0f%%)", (int)occupancy->warps,
           (int)occupancy->most_warps,
           100 * (double)occupancy->warps / (double)occupancy->most_warps);
    if (occupancy->has_waves) {
        printf("; the grid fills the GPU %.3g times", occupancy->waves);
    }
    fputs("\n  blocks fit ", stdout);
    const struct result_blocks_allowed *allowed = &occupancy->blocks_allowed;
    const int64_t limits[RESOURCE_COUNT] = {[RESOURCE_WARPS] = allowed->warps,
                                            [RESOURCE_BLOCKS] = allowed->blocks,
                                            [RESOURCE_REGISTERS] = allowed->registers,
                                            [RESOURCE_SHARED_MEMORY] = allowed->shared_memory,
                                            [RESOURCE_BARRIERS] = allowed->barriers};
    const char *comma = "";
    for (int i = RESOURCE_WARPS; i < RESOURCE_COUNT; i++) {
        if (limits[i]) {
            printf("%s %" PRId64 " by %s%s", comma, limits[i], resource_names[i],
                   limits[i] == occupancy->blocks ? " (the limit)" : "");
            comma = ",";
        }
    }
    putchar('\n');
}

static void print_kernel(const struct result_inspected_kernel *kernel)
{
    printf(kernel->line > 0 ? "\n%s, line %d\n" : "\n%s\n", kernel->name, (int)kernel->line);
    if (kernel->has_launches) {
        printf("  launches    %" PRId64 ", of up to ", kernel->launches);
        print_sides(kernel->grid);
        fputs(" blocks of ", stdout);
        print_sides(kernel->block);
        printf(kernel->has_time_us ? " threads, in %.4g µs\n" : " threads\n", kernel->time_us);
    }
    if (kernel->has_registers) {
        printf("  a thread    %d registers, %d bytes spilled, %d of stack\n",
               (int)kernel->registers, (int)kernel->spill_store_bytes, (int)kernel->stack_bytes);
        printf("  a block     %d bytes of static and %d of dynamic shared memory\n",
               (int)kernel->static_shared_bytes, (int)kernel->dynamic_shared_bytes);
    }
    if (kernel->occupancy) {
        print_occupancy(kernel->occupancy);
    }
}

static void print_span(const struct result_span *span, const struct result_inspection *inspection)
{
    double total_us = inspection->timeline->total_us;
    double first = floor(BAR_COLUMNS * span->start_us / total_us);
    double end = BAR_COLUMNS * (span->start_us + span->duration_us) / total_us;
    fputs("  |", stdout);
    for (int column = 0; column < BAR_COLUMNS; column++) {
        putchar(column == first || (column > first && column + 0.5 < end) ? '#' : ' ');
    }
    bool named = span->has_kernel && (size_t)span->kernel < inspection->kernels.count;
    printf("| %9.1f µs  stream %d  %s\n", span->duration_us, (int)span->stream,
           named ? inspection->kernels.items[span->kernel].name : activity_names[span->kind] ?: "");
}

static void print_timeline(const struct result_inspection *inspection)
{
    const struct result_timeline *timeline = inspection->timeline;
    double waited_us = 0;
    FOR_ITEMS (wait, &timeline->waits) {
        waited_us += wait->duration_us;
    }
    printf("\nTimeline of a traced round: %.4g µs, of which the GPU waits %.3g for the host\n",
           timeline->total_us, waited_us);
    int64_t more = timeline->left_out;
    FOR_ITEMS (span, &timeline->spans) {
        if (span - timeline->spans.items < SPANS_SHOWN) {
            print_span(span, inspection);
        } else {
            more++;
        }
    }
    if (more > 0) {
        printf("  and %" PRId64 " more\n", more);
    }
}

static void print_roofline(const struct result_roofline *roofline)
{
    printf("\nRoofline: %.0f%% of the limit, which is %s's: %.4g µs against %.4g\n",
           100 * roofline->share, roof_names[roofline->limit] ?: "", roofline->limit_us,
           roofline->time_us);
    printf("  intensity   %.3g operations a byte\n  measured    %.0f GB/s",
           roofline->operations / roofline->bytes, roofline->peak_gb_per_s);
    const char *unit = "";
    for (int roof = ROOF_FP64; roof < ROOF_COUNT; roof++) {
        if (roof_tflop_per_s(roofline, roof) > 0) {
            printf(", %s %.4g", roof_names[roof], roof_tflop_per_s(roofline, roof));
            unit = " TFLOP/s";
        }
    }
    puts(unit);
}

void inspect_print(const struct result *result)
{
    const struct result_inspection *inspection = result->inspection;
    explain_print_advice(result);
    FOR_ITEMS (kernel, &inspection->kernels) {
        print_kernel(kernel);
    }
    if (inspection->timeline) {
        print_timeline(inspection);
    }
    if (inspection->roofline) {
        print_roofline(inspection->roofline);
    }
    FOR_ITEMS (sentence, &inspection->missing) {
        printf("\n%s\n", *sentence);
    }
}

static void print_source_line(const char *source, int64_t line)
{
    for (int at = 1; at < line && *source; at++) {
        source += strcspn(source, "\n");
        source += *source == '\n';
    }
    source += strspn(source, " \t");
    printf("// %" PRId64 ": %.*s\n", line, (int)strcspn(source, "\r\n"), source);
}

// Each run of instructions follows the line that it came from.
static void print_code(const char *name, const struct result_inspected_code *code,
                       const char *source)
{
    printf("\n// %s: %" PRId64 " instructions\n", name, code->instructions);
    int64_t line = 0;
    FOR_ITEMS (row, &code->rows) {
        if (row->line > 0 && row->line != line) {
            line = row->line;
            print_source_line(source, line);
        }
        printf("%s%s\n", row->line > 0 ? "    " : "", row->text);
    }
    if (code->left_out > 0) {
        printf("// and %" PRId64 " more rows\n", code->left_out);
    }
}

static void print_listings(const struct result_inspection *inspection, bool sass,
                           const char *source)
{
    FOR_ITEMS (kernel, &inspection->kernels) {
        const struct result_inspected_code *code = sass ? kernel->sass : kernel->ptx;
        if (code) {
            print_code(kernel->name, code, source);
        }
    }
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    AUTO_RESULT struct result result = {0};
    AUTO_BUFFER struct buffer source = {0};
    enum exit_status status = explain_result(invocation, &result, err);
    if (!result.inspection || invocation_has(invocation, "json")) {
        return status;
    }
    // Standard input is used up by now, which leaves the lines' numbers without their text.
    if (!local_read_source(invocation->operands[1], &source, err)) {
        return EXIT_TROUBLE;
    }
    if (invocation_has(invocation, "ptx")) {
        print_listings(result.inspection, false, buffer_text(&source));
    }
    if (invocation_has(invocation, "sass")) {
        print_listings(result.inspection, true, buffer_text(&source));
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
