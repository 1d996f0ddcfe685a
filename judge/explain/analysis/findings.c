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

static void add_pair(cJSON *object, const char *key, const char *const names[2], uint64_t first,
                     uint64_t second)
{
    if (first) {
        cJSON *pair = cJSON_AddObjectToObject(object, key);
        cJSON_AddNumberToObject(pair, names[0], (double)first);
        cJSON_AddNumberToObject(pair, names[1], (double)second);
    }
}

static void add_counts(cJSON *object, const struct line_counts *counts)
{
    static const char *const names[TRAFFIC_KINDS][3] = {
        [TRAFFIC_GLOBAL_LOADS] = {"loads", "sectors", "ideal"},
        [TRAFFIC_GLOBAL_STORES] = {"stores", "sectors", "ideal"},
        [TRAFFIC_SHARED] = {"shared", "wavefronts", "ideal"},
    };
    cJSON_AddNumberToObject(object, "instructions", (double)counts->instructions);
    for (int kind = 0; kind < TRAFFIC_KINDS; kind++) {
        add_pair(object, names[kind][0], names[kind] + 1, counts->traffic[kind].actual,
                 counts->traffic[kind].ideal);
    }
    add_pair(object, "branches", (const char *[]){"executed", "divergent"}, counts->branches,
             counts->divergent_branches);
}

static void add_index(cJSON *object, const char *key, const uint32_t index[3])
{
    const double axes[] = {index[0], index[1], index[2]};
    cJSON_AddItemToObject(object, key, cJSON_CreateDoubleArray(axes, 3));
}

static cJSON *hazard_json(const struct hazard *hazard)
{
    static const char *const kinds[HAZARD_KINDS] = {
        [HAZARD_READ_WRITE_RACE] = "race",
        [HAZARD_WRITE_WRITE_RACE] = "race",
        [HAZARD_DIVERGENT_BARRIER] = "divergent_barrier",
        [HAZARD_UNINITIALISED] = "uninitialised",
    };
    cJSON *object = cJSON_CreateObject();
    AUTO_FREE char *text = advice_on_hazard(hazard);
    cJSON_AddStringToObject(object, "kind", kinds[hazard->kind]);
    cJSON_AddNumberToObject(object, "line", hazard->first.line);
    add_index(object, "thread", hazard->first.thread);
    if (hazard->kind != HAZARD_UNINITIALISED) {
        cJSON_AddNumberToObject(object, "other_line", hazard->second.line);
        add_index(object, "other_thread", hazard->second.thread);
    }
    add_index(object, "block", hazard->block);
    cJSON_AddNumberToObject(object, "count", (double)hazard->count);
    cJSON_AddStringToObject(object, "text", text);
    return object;
}

void findings_add(cJSON *result, const struct analysis *analysis, const char *label)
{
    cJSON *object = cJSON_AddObjectToObject(result, "analysis");
    cJSON_AddStringToObject(object, "case", label);
    add_counts(cJSON_AddObjectToObject(object, "total"), &analysis->total);
    cJSON *lines = cJSON_AddArrayToObject(object, "lines");
    for (uint32_t i = 0; i < analysis->line_count; i++) {
        const struct line_counts *counts = &analysis->lines[i];
        cJSON *line = cJSON_CreateObject();
        cJSON_AddNumberToObject(line, "line", counts->line);
        cJSON_AddNumberToObject(line, "heat", round(1000 * advice_heat(analysis, counts)) / 1000);
        add_counts(line, counts);
        cJSON_AddItemToArray(lines, line);
    }
    cJSON *hazards = cJSON_AddArrayToObject(object, "hazards");
    for (uint32_t i = 0; i < analysis->hazard_count; i++) {
        cJSON_AddItemToArray(hazards, hazard_json(&analysis->hazards[i]));
    }
    cJSON_AddItemToObject(result, "advice", advice_list(analysis));
}
