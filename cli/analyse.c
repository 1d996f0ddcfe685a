// warpjudge analyse: says why a kernel is slow or wrong, line by line.
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/explain.h"
#include "cli/report.h"

#define PRINT_PAIR(pair, first, second)                                                            \
    print_pair(pair, (pair) ? (pair)->first : 0, (pair) ? (pair)->second : 0)

static void print_pair(bool present, int64_t first, int64_t second)
{
    AUTO_FREE char *text = string_format("%" PRId64 "/%" PRId64, first, second);
    printf("%15s ", present ? text : "");
}

static void print_source(const char *source, const struct result_line_counts_list *lines)
{
    printf("\n%15s %15s %15s %15s\n%15s %15s %15s %15s\n", "global loads", "global stores",
           "shared memory", "branches", "sectors/ideal", "sectors/ideal", "passes/ideal",
           "divergent/all");
    size_t next = 0;
    for (int line = 1; *source; line++) {
        struct result_line_counts counts = {0};
        if (next < lines->count && lines->items[next].line == line) {
            counts = lines->items[next++];
        }
        PRINT_PAIR(counts.loads, sectors, ideal);
        PRINT_PAIR(counts.stores, sectors, ideal);
        PRINT_PAIR(counts.shared, wavefronts, ideal);
        PRINT_PAIR(counts.branches, divergent, executed);
        printf("%4d  ", line);
        size_t bytes = strcspn(source, "\n");
        fwrite(source, 1, bytes, stdout);
        putchar('\n');
        source += bytes + (source[bytes] == '\n');
    }
}

void analyse_print(const struct result *result, const char *source)
{
    explain_print_advice(result);
    if (!result->advice.count) {
        puts("\nNo hazards, and no line wastes much on scattered access, bank conflicts or "
             "divergence.");
    }
    const struct result_hazard_list *hazards = &result->analysis->hazards;
    for (size_t i = 0; hazards->count > 1 && i < hazards->count; i++) {
        printf("%s- %s\n", i ? "" : "\nAll hazards:\n", hazards->items[i].text);
    }
    print_source(source, &result->analysis->lines);
}

const struct command command_analyse = {
    .name = "analyse",
    .operands = "PROBLEM FILE",
    .summary = "Find a file's scattered accesses, bank conflicts, divergence and races",
    .least_operands = 2,
    .most_operands = 2,
    .options = {EXPLAIN_OPTIONS},
    .run = explain_run,
};
