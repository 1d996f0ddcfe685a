#include "judge/explain/profile/summary.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "judge/explain/profile/ranking.h"
#include "judge/explain/profile/source_page.h"
#include "judge/explain/profile/stalls.h"
#include "judge/explain/profile/table.h"
#include "judge/slots/result.h"

#define NAME_MAX_BYTES 80
#define MOST_STALLS 3
#define LEAST_STALL_SHARE 0.05
#define PEAK ".avg.pct_of_peak_sustained_elapsed"
#define BYTES_PER_SECTOR "smsp__sass_average_data_bytes_per_sector_mem_global_op_"

const char *const summary_options[PAGE_COUNT][8] = {
    [PAGE_METRICS] = {"--page", "raw", "--print-units", "base"},
    [PAGE_NAMES] = {"--page", "raw", "--print-kernel-base", "mangled"},
    [PAGE_SOURCE] = {"--page", "source", "--print-source", "cuda,sass", "--print-kernel-base",
                     "mangled"},
};

static const struct {
    const char *key;
    const char *metric;
    double scale;
    bool needs_use; // 0 means that the kernel made no such access
} figures[] = {
    {"time_us", "gpu__time_duration.sum", 1e-3, false},
    {"registers", "launch__registers_per_thread", 1, false},
    {"multiprocessors", "device__attribute_multiprocessor_count", 1, false},
    {"waves", "launch__waves_per_multiprocessor", 1, false},
    {"achieved_occupancy", "sm__warps_active.avg.pct_of_peak_sustained_active", 0.01, false},
    {"theoretical_occupancy", "sm__maximum_warps_per_active_cycle_pct", 0.01, false},
    {"compute_throughput", "sm__throughput" PEAK, 0.01, false},
    {"memory_throughput", "gpu__compute_memory_throughput" PEAK, 0.01, false},
    {"dram_throughput", "gpu__dram_throughput" PEAK, 0.01, false},
    {"l1_throughput", "l1tex__throughput" PEAK, 0.01, false},
    {"dram_gb_per_s", "dram__bytes.sum.per_second", 1e-9, false},
    {"load_efficiency", BYTES_PER_SECTOR "ld.ratio", 1.0 / 32, true},
    {"store_efficiency", BYTES_PER_SECTOR "st.ratio", 1.0 / 32, true},
    {"l1_hit_rate", "l1tex__t_sector_hit_rate.pct", 0.01, false},
    {"l2_hit_rate", "lts__t_sector_hit_rate.pct", 0.01, false},
    // With the lanes that are only predicated off: a whole warp that skips a statement is no fault.
    {"active_lanes", "smsp__thread_inst_executed_per_inst_executed.ratio", 1.0 / 32, false},
};

// "void ns::reduce<float, 256>(const float *, int)" as "ns::reduce<float, 256>", or if that is
// long, without the template's arguments.
static void add_name(cJSON *kernel, const char *whole)
{
    whole += strncmp(whole, "void ", 5) == 0 ? 5 : 0;
    size_t bytes = 0;
    for (int depth = 0; whole[bytes] && (whole[bytes] != '(' || depth > 0); bytes++) {
        depth += (whole[bytes] == '<') - (whole[bytes] == '>');
    }
    if (bytes > NAME_MAX_BYTES) {
        bytes = strcspn(whole + 1, "<") + 1;
    }
    json_add_bytes(kernel, "name", whole, bytes < NAME_MAX_BYTES ? bytes : NAME_MAX_BYTES);
}

static void add_extent(cJSON *kernel, const char *key, const char *text)
{
    cJSON *extent = cJSON_AddArrayToObject(kernel, key);
    for (int i = 0; i < 3; i++) {
        char *end = NULL;
        long length = strtol(text + strspn(text, "(, "), &end, 10);
        cJSON_AddItemToArray(extent, cJSON_CreateNumber((double)length));
        text = end;
    }
}

static double stalled_warps(struct table_row row, const char *reason)
{
    AUTO_FREE char *metric =
        string_format("smsp__average_warps_issue_stalled_%s_per_issue_active.ratio", reason);
    return fmax(table_number(row, metric), 0);
}

static void add_stalls(cJSON *kernel, struct table_row row)
{
    double total = stalled_warps(row, "selected") + stalled_warps(row, "not_selected");
    for (const struct stall *stall = stalls; stall->reason; stall++) {
        total += stalled_warps(row, stall->reason);
    }
    cJSON *list = cJSON_AddArrayToObject(kernel, "stalls");
    for (const struct stall *stall = stalls; stall->reason; stall++) {
        double share = stalled_warps(row, stall->reason) / total;
        if (share >= LEAST_STALL_SHARE) {
            cJSON *item = cJSON_CreateObject();
            cJSON_AddStringToObject(item, "reason", stall->reason);
            json_add_rounded(item, "share", share, 3);
            cJSON_AddStringToObject(item, "text", stall->text);
            ranking_insert(list, item, "share", MOST_STALLS);
        }
    }
}

static cJSON *add_kernel(cJSON *kernels, struct table_row row)
{
    cJSON *kernel = json_append_object(kernels);
    add_name(kernel, table_text(row, "Kernel Name"));
    add_extent(kernel, "grid", table_text(row, "Grid Size"));
    add_extent(kernel, "block", table_text(row, "Block Size"));
    for (size_t i = 0; i < ARRAY_COUNT(figures); i++) {
        double value = table_number(row, figures[i].metric) * figures[i].scale;
        if (value > 0 || (value == 0 && !figures[i].needs_use)) {
            json_add_rounded(kernel, figures[i].key, value, 4);
        }
    }
    add_stalls(kernel, row);
    return kernel;
}

struct raw_page {
    const char *rest;
    struct words header;
    struct words cells;
};

static void raw_page_free(struct raw_page *page)
{
    words_free(&page->header);
    words_free(&page->cells);
}

// Passes over messages, the header and the row of units.
static bool next_kernel(struct raw_page *page, struct table_row *row)
{
    *row = (struct table_row){&page->header, &page->cells};
    while (!page->header.count && table_next_row(&page->rest, &page->header)) {
    }
    while (table_next_row(&page->rest, &page->cells)) {
        if (table_number(*row, "gpu__time_duration.sum") > 0) {
            return true;
        }
    }
    return false;
}

cJSON *summary_of_kernels(const struct buffer pages[PAGE_COUNT])
{
    cJSON *kernels = cJSON_CreateArray();
    CLEANUP(raw_page_free) struct raw_page metrics = {.rest = buffer_text(&pages[PAGE_METRICS])};
    CLEANUP(raw_page_free) struct raw_page names = {.rest = buffer_text(&pages[PAGE_NAMES])};
    struct table_row row;
    for (int i = 0; i < SUMMARY_MAX_KERNELS && next_kernel(&metrics, &row); i++) {
        cJSON *kernel = add_kernel(kernels, row);
        source_page_add_lines(kernel, buffer_text(&pages[PAGE_SOURCE]),
                              next_kernel(&names, &row) ? table_text(row, "Kernel Name") : "");
    }
    return kernels;
}
