// The page has a part for each kernel and file. A part names both, and has a header; then comes a
// row for each line, followed by rows with no number for its instructions.
#include "judge/explain/profile/source_page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "judge/explain/profile/ranking.h"
#include "judge/explain/profile/stalls.h"
#include "judge/explain/profile/table.h"
#include "judge/slots/result.h"
#include "judge/tools/watched.h"

#define MOST_LINES 12
#define LEAST_WEIGHT 0.02

enum counter {
    SAMPLES,
    INSTRUCTIONS,
    LANES,
    SECTORS,
    IDEAL_SECTORS,
    PASSES,
    IDEAL_PASSES,
    COUNTER_COUNT,
};

static const char *const columns[COUNTER_COUNT] = {
    [SAMPLES] = "# Samples",
    [INSTRUCTIONS] = "Instructions Executed",
    [LANES] = "Thread Instructions Executed",
    [SECTORS] = "L2 Theoretical Sectors Global",
    [IDEAL_SECTORS] = "L2 Theoretical Sectors Global Ideal",
    [PASSES] = "L1 Wavefronts Shared",
    [IDEAL_PASSES] = "L1 Wavefronts Shared Ideal",
};

struct reader {
    const char *rest;
    const char *name;
    struct words header;
    struct words cells;
    bool own_file;
    bool own_kernel;
};

static void reader_free(struct reader *reader)
{
    words_free(&reader->header);
    words_free(&reader->cells);
}

// Moves to the kernel's next line, in any file, and returns its number; or 0 at the end.
static long next_line(struct reader *reader)
{
    while (table_next_row(&reader->rest, &reader->cells)) {
        if (reader->cells.count < 2) {
            continue;
        }
        const char *first = reader->cells.items[0];
        const char *second = reader->cells.items[1];
        long line = strtol(first, NULL, 10);
        if (strcmp(first, "File Path") == 0) {
            reader->own_file = strcmp(basename(second), WATCHED_SOURCE) == 0;
        } else if (strcmp(first, "Function Name") == 0) {
            reader->own_kernel = strcmp(second, reader->name) == 0;
        } else if (strcmp(first, "Line No") == 0) {
            words_free(&reader->header);
            words_add_list(&reader->header, (const char *const *)reader->cells.items);
        } else if (reader->own_kernel && line > 0 && line <= (long)SOURCE_MAX_BYTES) {
            return line;
        }
    }
    return 0;
}

static double count_of(const struct reader *reader, const char *column)
{
    return fmax(table_number((struct table_row){&reader->header, &reader->cells}, column), 0);
}

static const struct stall *chief_stall(const struct reader *reader)
{
    const struct stall *chief = NULL;
    double most = 0;
    for (const struct stall *stall = stalls; stall->reason; stall++) {
        double samples = count_of(reader, stall->column);
        chief = samples > most ? stall : chief;
        most = fmax(most, samples);
    }
    return chief;
}

// Returns the excess, as a share of the kernel's `total`.
static double add_traffic(cJSON *line, const char *key, double actual, double ideal, double total)
{
    if (ideal < 1) {
        return 0;
    }
    double waste = fmax(actual - ideal, 0) / fmax(total, 1);
    cJSON *traffic = cJSON_AddObjectToObject(line, key);
    cJSON_AddNumberToObject(traffic, "actual", actual);
    cJSON_AddNumberToObject(traffic, "ideal", ideal);
    json_add_rounded(traffic, "waste", waste, 3);
    return waste;
}

static void add_line(cJSON *lines, const struct reader *reader, long number, const double *totals)
{
    double counts[COUNTER_COUNT];
    for (int i = 0; i < COUNTER_COUNT; i++) {
        counts[i] = count_of(reader, columns[i]);
    }
    AUTO_JSON cJSON *line = cJSON_CreateObject();
    double share = counts[SAMPLES] / fmax(totals[SAMPLES], 1);
    double idle =
        fmax(counts[INSTRUCTIONS] - counts[LANES] / 32, 0) / fmax(totals[INSTRUCTIONS], 1);
    json_add_integer(line, "line", number);
    json_add_rounded(line, "share", share, 3);
    json_add_rounded(line, "idle_lanes", idle, 3);
    const struct stall *stall = chief_stall(reader);
    if (stall) {
        cJSON_AddStringToObject(line, "reason", stall->reason);
        cJSON_AddStringToObject(line, "text", stall->text);
    }
    double global =
        add_traffic(line, "sectors", counts[SECTORS], counts[IDEAL_SECTORS], totals[SECTORS]);
    double shared =
        add_traffic(line, "passes", counts[PASSES], counts[IDEAL_PASSES], totals[PASSES]);
    double weight = fmax(fmax(share, idle), fmax(global, shared));
    if (weight >= LEAST_WEIGHT) {
        cJSON_AddNumberToObject(line, "weight", weight);
        ranking_insert(lines, TAKE(line), "weight", MOST_LINES);
    }
}

void source_page_add_lines(cJSON *kernel, const char *page, const char *name)
{
    double totals[COUNTER_COUNT] = {0};
    CLEANUP(reader_free) struct reader reader = {.rest = page, .name = name};
    while (next_line(&reader)) {
        for (int i = 0; i < COUNTER_COUNT; i++) {
            totals[i] += count_of(&reader, columns[i]);
        }
    }
    cJSON *lines = cJSON_AddArrayToObject(kernel, "lines");
    reader.rest = page;
    for (long number; (number = next_line(&reader));) {
        if (reader.own_file) {
            add_line(lines, &reader, number, totals);
        }
    }
    cJSON *line = NULL;
    cJSON_ArrayForEach (line, lines) {
        cJSON_DeleteItemFromObjectCaseSensitive(line, "weight");
    }
}
