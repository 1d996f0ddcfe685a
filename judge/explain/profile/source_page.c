// The page has a part for each kernel and file. A part names both, and has a header; then comes a
// row for each line, followed by rows with no number for its instructions.
#include "judge/explain/profile/source_page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "judge/explain/profile/shortlist.h"
#include "judge/explain/profile/stalls.h"
#include "judge/explain/profile/table.h"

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
            reader->own_file = strcmp(basename(second), SOLUTION_FILE_NAME) == 0 ||
                               strcmp(basename(second), TRITON_FILE_NAME) == 0;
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

// NULL where the line makes no such access. Its waste is a share of the kernel's `total`.
static struct result_traffic *describe_traffic(double actual, double ideal, double total,
                                               double *weight)
{
    struct result_traffic *traffic = NULL;
    if (ideal >= 1) {
        double waste = fmax(actual - ideal, 0) / fmax(total, 1);
        *ENSURE(traffic) = (struct result_traffic){actual, ideal, round_to_digits(waste, 3)};
        *weight = fmax(*weight, waste);
    }
    return traffic;
}

// Returns its weight: the most that it takes or wastes of anything.
static double describe_line(const struct reader *reader, const double *totals,
                            struct result_profiled_line *line)
{
    double counts[COUNTER_COUNT];
    for (int i = 0; i < COUNTER_COUNT; i++) {
        counts[i] = count_of(reader, columns[i]);
    }
    double share = counts[SAMPLES] / fmax(totals[SAMPLES], 1);
    double idle =
        fmax(counts[INSTRUCTIONS] - counts[LANES] / 32, 0) / fmax(totals[INSTRUCTIONS], 1);
    line->share = round_to_digits(share, 3);
    line->idle_lanes = round_to_digits(idle, 3);
    const struct stall *stall = chief_stall(reader);
    if (stall) {
        line->reason = string_copy(stall->reason);
        line->text = string_copy(stall->text);
    }
    double weight = fmax(share, idle);
    line->sectors =
        describe_traffic(counts[SECTORS], counts[IDEAL_SECTORS], totals[SECTORS], &weight);
    line->passes = describe_traffic(counts[PASSES], counts[IDEAL_PASSES], totals[PASSES], &weight);
    return weight;
}

void source_page_add_lines(struct result_profiled_kernel *kernel, const char *page,
                           const char *name)
{
    double totals[COUNTER_COUNT] = {0};
    CLEANUP(reader_free) struct reader reader = {.rest = page, .name = name};
    while (next_line(&reader)) {
        for (int i = 0; i < COUNTER_COUNT; i++) {
            totals[i] += count_of(&reader, columns[i]);
        }
    }
    struct result_profiled_kernel all = {0};
    struct shortlist heaviest = {.most = SHORTLIST_MAX};
    reader.rest = page;
    for (long number; (number = next_line(&reader));) {
        if (reader.own_file) {
            struct result_profiled_line *line = ITEMS_ADD(&all.lines);
            line->line = number;
            double weight = describe_line(&reader, totals, line);
            if (weight >= LEAST_WEIGHT) {
                shortlist_offer(&heaviest, weight, all.lines.count - 1);
            }
        }
    }
    for (size_t i = 0; i < heaviest.count; i++) {
        struct result_profiled_line *line = &all.lines.items[heaviest.entries[i].index];
        *ITEMS_ADD(&kernel->lines) = *line;
        *line = (struct result_profiled_line){0};
    }
    record_free(&result_profiled_kernel_type, &all);
}
