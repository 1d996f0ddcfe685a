#include "judge/explain/analysis/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

// A read that comes too early also finds nothing written.
static bool is_explained(const struct analysis *analysis, const struct hazard *hazard)
{
    for (uint32_t i = 0; hazard->kind == HAZARD_UNINITIALISED && i < analysis->hazard_count; i++) {
        const struct hazard *other = &analysis->hazards[i];
        if (other->kind == HAZARD_READ_WRITE_RACE && other->first.line == hazard->first.line) {
            return true;
        }
    }
    return false;
}

void findings_tidy(struct analysis *analysis)
{
    static const enum hazard_kind order[] = {HAZARD_DIVERGENT_BARRIER, HAZARD_READ_WRITE_RACE,
                                             HAZARD_WRITE_WRITE_RACE, HAZARD_UNINITIALISED};
    if (analysis->line_count > ANALYSIS_MAX_LINES ||
        analysis->hazard_count > ANALYSIS_MAX_HAZARDS) {
        analysis->line_count = analysis->hazard_count = 0;
    }
    struct hazard kept[ANALYSIS_MAX_HAZARDS];
    uint32_t count = 0;
    for (size_t k = 0; k < ARRAY_COUNT(order); k++) {
        for (uint32_t i = 0; i < analysis->hazard_count; i++) {
            const struct hazard *hazard = &analysis->hazards[i];
            if (hazard->kind == order[k] && hazard->first.line > 0 &&
                !is_explained(analysis, hazard)) {
                kept[count++] = *hazard;
            }
        }
    }
    memcpy(analysis->hazards, kept, count * sizeof *kept);
    analysis->hazard_count = count;
}

static struct result_sectors *describe_sectors(struct traffic traffic)
{
    struct result_sectors *sectors = NULL;
    if (traffic.actual) {
        *ENSURE(sectors) = (struct result_sectors){(int64_t)traffic.actual, (int64_t)traffic.ideal};
    }
    return sectors;
}

static struct result_line_counts describe_counts(const struct line_counts *counts)
{
    struct result_line_counts shown = {
        .instructions = (int64_t)counts->instructions,
        .loads = describe_sectors(counts->traffic[TRAFFIC_GLOBAL_LOADS]),
        .stores = describe_sectors(counts->traffic[TRAFFIC_GLOBAL_STORES]),
    };
    struct traffic shared = counts->traffic[TRAFFIC_SHARED];
    if (shared.actual) {
        *ENSURE(shown.shared) =
            (struct result_wavefronts){(int64_t)shared.actual, (int64_t)shared.ideal};
    }
    if (counts->branches) {
        *ENSURE(shown.branches) = (struct result_branches){(int64_t)counts->branches,
                                                           (int64_t)counts->divergent_branches};
    }
    return shown;
}

static struct result_hazard describe_hazard(const struct hazard *hazard)
{
    static const char *const kinds[HAZARD_KINDS] = {
        [HAZARD_READ_WRITE_RACE] = "race",
        [HAZARD_WRITE_WRITE_RACE] = "race",
        [HAZARD_DIVERGENT_BARRIER] = "divergent_barrier",
        [HAZARD_UNINITIALISED] = "uninitialised",
    };
    struct result_hazard shown = {.kind = string_copy(kinds[hazard->kind]),
                                  .line = hazard->first.line,
                                  .thread = DIM3_OF(hazard->first.thread),
                                  .block = DIM3_OF(hazard->block),
                                  .count = (int64_t)hazard->count,
                                  .text = advice_on_hazard(hazard)};
    if (hazard->kind != HAZARD_UNINITIALISED) {
        SET(&shown, other_line, hazard->second.line);
        SET_DIM3(&shown, other_thread, hazard->second.thread);
    }
    return shown;
}

void findings_add(struct result *result, const struct analysis *analysis, const char *label)
{
    struct result_analysis *shown = ENSURE(result->analysis);
    shown->case_name = string_copy(label);
    shown->total = describe_counts(&analysis->total);
    for (uint32_t i = 0; i < analysis->line_count; i++) {
        const struct line_counts *counts = &analysis->lines[i];
        struct result_line_counts *line = ITEMS_ADD(&shown->lines);
        *line = describe_counts(counts);
        SET(line, line, counts->line);
        SET(line, heat, round(1000 * advice_heat(analysis, counts)) / 1000);
    }
    for (uint32_t i = 0; i < analysis->hazard_count; i++) {
        *ITEMS_ADD(&shown->hazards) = describe_hazard(&analysis->hazards[i]);
    }
    SET(result, advice, analysis_advice(analysis));
}
