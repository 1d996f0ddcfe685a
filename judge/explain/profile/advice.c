// Each rule guesses the share of a kernel's time that is to be gained, and the three largest gains
// over all the kernels are the advice.
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "judge/explain/analysis/findings.h"
#include "judge/explain/profile/ranking.h"
#include "judge/explain/profile/stalls.h"
#include "judge/explain/profile/summary.h"

// Of the time of all the kernels.
#define LEAST_GAIN 0.12
#define LEAST_EXCESS 1.9
// Of a unit's peak.
#define AT_THE_ROOF 0.75
#define COMPUTE_BOUND 0.7

struct adviser {
    cJSON *list;
    const cJSON *kernel;
    double weight; // its share of the time
    int given;     // for this kernel
};

static double figure(const struct adviser *adviser, const char *key)
{
    return json_number_or(adviser->kernel, key, NAN);
}

static const char *name_of(const struct adviser *adviser)
{
    return json_string_or(adviser->kernel, "name", "");
}

PRINTF_LIKE(5)
static void advise(struct adviser *adviser, double gain, const char *kind, const cJSON *line,
                   const char *format, ...)
{
    if (!(gain * adviser->weight >= LEAST_GAIN)) {
        return;
    }
    char text[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cJSON *item = cJSON_CreateObject();
    cJSON_AddStringToObject(item, "kind", kind);
    json_add_integer(item, "line", json_integer(line, "line"));
    json_add_text(item, "text", text);
    cJSON_AddNumberToObject(item, "gain", gain * adviser->weight);
    ranking_insert(adviser->list, item, "gain", ADVICE_MOST);
    adviser->given++;
}

static double excess_of(const cJSON *traffic)
{
    return json_number_or(traffic, "actual", 0) / json_number_or(traffic, "ideal", 1);
}

static double waste_of(const cJSON *traffic)
{
    return excess_of(traffic) >= LEAST_EXCESS ? json_number_or(traffic, "waste", 0) : 0;
}

static void advise_on_traffic(struct adviser *adviser, const cJSON *line)
{
    int number = (int)json_integer(line, "line");
    const cJSON *sectors = json_member(line, "sectors");
    const cJSON *passes = json_member(line, "passes");
    advise(adviser, waste_of(sectors) * figure(adviser, "memory_throughput"), "uncoalesced", line,
           "The accesses on line %d are not coalesced, and move %.1f times the sectors of global "
           "memory that they need: have neighbouring threads use neighbouring addresses, by way "
           "of a tile in shared memory if need be.",
           number, excess_of(sectors));
    advise(adviser, waste_of(passes) * figure(adviser, "l1_throughput"), "bank_conflicts", line,
           "Bank conflicts make line %d take %.1f times the passes through shared memory that it "
           "needs: have neighbouring threads use neighbouring words, or pad the array's rows.",
           number, excess_of(passes));
}

// The line with the most of `key`, among those whose chief stall is `reason` if that is given.
static const cJSON *line_with_most(const struct adviser *adviser, const char *key,
                                   const char *reason)
{
    const cJSON *best = NULL;
    const cJSON *lines = json_member(adviser->kernel, "lines");
    const cJSON *line = NULL;
    cJSON_ArrayForEach (line, lines) {
        if ((!reason || strcmp(json_string_or(line, "reason", ""), reason) == 0) &&
            json_number_or(line, key, 0) > json_number_or(best, key, 0)) {
            best = line;
        }
    }
    return best;
}

static void advise_on_lanes(struct adviser *adviser)
{
    const cJSON *line = line_with_most(adviser, "idle_lanes", NULL);
    double idle = 1 - figure(adviser, "active_lanes");
    if (line && idle >= 0.3) {
        advise(adviser, idle * figure(adviser, "compute_throughput"), "divergence", line,
               "An instruction of %s has %.0f of its 32 lanes at work on average, and line %d "
               "idles the most: arrange for neighbouring threads to take the same path.",
               name_of(adviser), 32 * (1 - idle), (int)json_integer(line, "line"));
    }
}

static void advise_on_launch(struct adviser *adviser)
{
    double blocks = 1;
    const cJSON *grid = json_member(adviser->kernel, "grid");
    const cJSON *length = NULL;
    cJSON_ArrayForEach (length, grid) {
        blocks *= length->valuedouble;
    }
    double multiprocessors = figure(adviser, "multiprocessors");
    double busiest =
        fmax(figure(adviser, "compute_throughput"), figure(adviser, "dram_throughput"));
    double achieved = figure(adviser, "achieved_occupancy");
    if (blocks < multiprocessors / 2) {
        advise(adviser, 1 - blocks / multiprocessors, "small_grid", NULL,
               "The grid of %s has %.0f block%s for the GPU's %.0f multiprocessors, so the rest "
               "are idle: share the work among more blocks.",
               name_of(adviser), blocks, blocks == 1 ? "" : "s", multiprocessors);
    } else if (achieved < 0.25 && busiest < 0.4) {
        advise(adviser, 0.4 - busiest, "low_occupancy", NULL,
               "%s keeps %.0f%% of the warps that a multiprocessor can hold, too few to hide its "
               "waits: launch more threads, or use fewer registers (now %.0f) or less shared "
               "memory.",
               name_of(adviser), 100 * achieved, figure(adviser, "registers"));
    }
}

static void advise_on_stall(struct adviser *adviser)
{
    const cJSON *chief = cJSON_GetArrayItem(json_member(adviser->kernel, "stalls"), 0);
    const struct stall *stall = stall_find(json_string_or(chief, "reason", ""));
    double share = json_number_or(chief, "share", 0);
    if (!stall || !stall->remedy || share < 0.3) {
        return;
    }
    const cJSON *line = line_with_most(adviser, "share", stall->reason);
    AUTO_FREE char *place =
        line ? string_format(", most of all on line %d", (int)json_integer(line, "line"))
             : string_copy("");
    advise(adviser, share, "stall", line, "The warps of %s spend %.0f%% of their time %s%s: %s.",
           name_of(adviser), 100 * share, stall->text, place, stall->remedy);
}

static void advise_on_instructions(struct adviser *adviser)
{
    const cJSON *line = line_with_most(adviser, "share", NULL);
    double busy = figure(adviser, "compute_throughput");
    if (line && busy >= COMPUTE_BOUND) {
        advise(
            adviser, 1 - busy / 2, "compute_bound", line,
            "%s keeps the multiprocessors %.0f%% busy, and spends %.0f%% of its time on line %d: "
            "only fewer or cheaper instructions would make it much faster.",
            name_of(adviser), 100 * busy, 100 * json_number_or(line, "share", 0),
            (int)json_integer(line, "line"));
    }
}

static void advise_on_kernel(struct adviser *adviser)
{
    if (figure(adviser, "dram_throughput") >= AT_THE_ROOF &&
        !(figure(adviser, "load_efficiency") < 0.5)) {
        advise(adviser, 0.5, "at_the_roof", NULL,
               "%s keeps the GPU's memory %.0f%% busy, at %.0f GB/s: only moving fewer bytes would "
               "make it much faster.",
               name_of(adviser), 100 * figure(adviser, "dram_throughput"),
               figure(adviser, "dram_gb_per_s"));
        return;
    }
    const cJSON *lines = json_member(adviser->kernel, "lines");
    const cJSON *line = NULL;
    cJSON_ArrayForEach (line, lines) {
        advise_on_traffic(adviser, line);
    }
    advise_on_lanes(adviser);
    advise_on_launch(adviser);
    // A stall is a symptom, so it is named only where no cause was.
    if (!adviser->given) {
        advise_on_stall(adviser);
    }
    if (!adviser->given) {
        advise_on_instructions(adviser);
    }
}

cJSON *summary_advice(const cJSON *kernels)
{
    cJSON *list = cJSON_CreateArray();
    double total_us = 0;
    const cJSON *kernel = NULL;
    cJSON_ArrayForEach (kernel, kernels) {
        total_us += json_number_or(kernel, "time_us", 0);
    }
    cJSON_ArrayForEach (kernel, kernels) {
        advise_on_kernel(
            &(struct adviser){list, kernel, json_number_or(kernel, "time_us", 0) / total_us, 0});
    }
    cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        cJSON_DeleteItemFromObjectCaseSensitive(item, "gain");
    }
    return list;
}
