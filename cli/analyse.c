// warpjudge analyse: says why a kernel is slow or wrong, line by line.
#include <string.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/explain.h"
#include "cli/report.h"

static void print_pair(const cJSON *pair, const char *first, const char *second)
{
    AUTO_FREE char *text =
        string_format("%.0f/%.0f", json_number_or(pair, first, 0), json_number_or(pair, second, 0));
    printf("%15s ", pair ? text : "");
}

static void print_source(const char *source, const cJSON *lines)
{
    printf("\n%15s %15s %15s %15s\n%15s %15s %15s %15s\n", "global loads", "global stores",
           "shared memory", "branches", "sectors/ideal", "sectors/ideal", "passes/ideal",
           "divergent/all");
    const cJSON *next = cJSON_GetArrayItem(lines, 0);
    for (int line = 1; *source; line++) {
        const cJSON *counts = json_number_or(next, "line", 0) == line ? next : NULL;
        next = counts ? counts->next : next;
        print_pair(json_member(counts, "loads"), "sectors", "ideal");
        print_pair(json_member(counts, "stores"), "sectors", "ideal");
        print_pair(json_member(counts, "shared"), "wavefronts", "ideal");
        print_pair(json_member(counts, "branches"), "divergent", "executed");
        printf("%4d  ", line);
        size_t bytes = strcspn(source, "\n");
        fwrite(source, 1, bytes, stdout);
        putchar('\n');
        source += bytes + (source[bytes] == '\n');
    }
}

void analyse_print(const cJSON *result, const char *source)
{
    const cJSON *analysis = json_member(result, "analysis");
    explain_print_advice(result);
    if (cJSON_GetArraySize(json_member(result, "advice")) == 0) {
        puts("\nNo hazards, and no line wastes much on scattered access, bank conflicts or "
             "divergence.");
    }
    const cJSON *hazards = json_member(analysis, "hazards");
    if (cJSON_GetArraySize(hazards) > 1) {
        explain_print_texts("All hazards", hazards);
    }
    print_source(source, json_member(analysis, "lines"));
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
