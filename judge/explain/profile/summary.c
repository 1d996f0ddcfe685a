#include "judge/explain/profile/summary.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "judge/explain/profile/shortlist.h"
#include "judge/explain/profile/source_page.h"
#include "judge/explain/profile/stalls.h"
#include "judge/explain/profile/table.h"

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

#define FIGURE(name)                                                                               \
    offsetof(struct result_profiled_kernel, name),                                                 \
        offsetof(struct result_profiled_kernel, has_##name)
#define DURATION "gpu__time_duration.sum"

static const struct {
    size_t offset;
    size_t flag_offset;
    const char *metric;
    double scale;
    bool needs_use; // 0 means that the kernel made no such access
} figures[] = {
    {FIGURE(registers), "launch__registers_per_thread", 1, false},
    {FIGURE(multiprocessors), "device__attribute_multiprocessor_count", 1, false},
    {FIGURE(waves), "launch__waves_per_multiprocessor", 1, false},
    {FIGURE(achieved_occupancy), "sm__warps_active.avg.pct_of_peak_sustained_active", 0.01, false},
    {FIGURE(theoretical_occupancy), "sm__maximum_warps_per_active_cycle_pct", 0.01, false},
    {FIGURE(compute_throughput), "sm__throughput" PEAK, 0.01, false},
    {FIGURE(memory_throughput), "gpu__compute_memory_throughput" PEAK, 0.01, false},
    {FIGURE(dram_throughput), "gpu__dram_throughput" PEAK, 0.01, false},
    {FIGURE(l1_throughput), "l1tex__throughput" PEAK, 0.01, false},
    {FIGURE(dram_gb_per_s), "dram__bytes.sum.per_second", 1e-9, false},
    {FIGURE(load_efficiency), BYTES_PER_SECTOR "ld.ratio", 1.0 / 32, true},
    {FIGURE(store_efficiency), BYTES_PER_SECTOR "st.ratio", 1.0 / 32, true},
    {FIGURE(l1_hit_rate), "l1tex__t_sector_hit_rate.pct", 0.01, false},
    {FIGURE(l2_hit_rate), "lts__t_sector_hit_rate.pct", 0.01, false},
    // With the lanes that are only predicated off: a whole warp that skips a statement is no fault.
    {FIGURE(active_lanes), "smsp__thread_inst_executed_per_inst_executed.ratio", 1.0 / 32, false},
};

// "void ns::reduce<float, 256>(const float *, int)" as "ns::reduce<float, 256>", or if that is
// long, without the template's arguments.
static char *short_name(const char *whole)
{
    whole += strncmp(whole, "void ", 5) == 0 ? 5 : 0;
    size_t bytes = 0;
    for (int depth = 0; whole[bytes] && (whole[bytes] != '(' || depth > 0); bytes++) {
        depth += (whole[bytes] == '<') - (whole[bytes] == '>');
    }
    if (bytes > NAME_MAX_BYTES) {
        bytes = strcspn(whole + 1, "<") + 1;
    }
    return string_format("%.*s", bytes < NAME_MAX_BYTES ? (int)bytes : NAME_MAX_BYTES, whole);
}

static void read_extent(const char *text, int64_t extent[3])
{
    for (int i = 0; i < 3; i++) {
        char *end = NULL;
        extent[i] = strtol(text + strspn(text, "(, "), &end, 10);
        text = end;
    }
}

static double stalled_warps(struct table_row row, const char *reason)
{
    AUTO_FREE char *metric =
        string_format("smsp__average_warps_issue_stalled_%s_per_issue_active.ratio", reason);
    return fmax(table_number(row, metric), 0);
}

static void add_stalls(struct result_profiled_kernel *kernel, struct table_row row)
{
    double total = stalled_warps(row, "selected") + stalled_warps(row, "not_selected");
    for (const struct stall *stall = stalls; stall->reason; stall++) {
        total += stalled_warps(row, stall->reason);
    }
    struct shortlist chief = {.most = MOST_STALLS};
    for (const struct stall *stall = stalls; stall->reason; stall++) {
        double share = stalled_warps(row, stall->reason) / total;
        if (share >= LEAST_STALL_SHARE) {
            shortlist_offer(&chief, round_to_digits(share, 3), (size_t)(stall - stalls));
        }
    }
    for (size_t i = 0; i < chief.count; i++) {
        const struct stall *stall = &stalls[chief.entries[i].index];
        *ITEMS_ADD(&kernel->stalls) = (struct result_stall){
            string_copy(stall->reason), chief.entries[i].weight, string_copy(stall->text)};
    }
}

static void read_kernel(struct table_row row, struct result_profiled_kernel *kernel)
{
    kernel->name = short_name(table_text(row, "Kernel Name"));
    read_extent(table_text(row, "Grid Size"), kernel->grid);
    read_extent(table_text(row, "Block Size"), kernel->block);
    kernel->time_us = round_to_digits(table_number(row, DURATION) * 1e-3, 4);
    for (size_t i = 0; i < ARRAY_COUNT(figures); i++) {
        double value = table_number(row, figures[i].metric) * figures[i].scale;
        if (value > 0 || (value == 0 && !figures[i].needs_use)) {
            *(double *)((char *)kernel + figures[i].offset) = round_to_digits(value, 4);
            ((bool *)kernel)[figures[i].flag_offset] = true;
        }
    }
    add_stalls(kernel, row);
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
        if (table_number(*row, DURATION) > 0) {
            return true;
        }
    }
    return false;
}

struct result_profiled_kernel_list summary_of_kernels(const struct buffer pages[PAGE_COUNT])
{
    struct result_profiled_kernel_list kernels = {0};
    CLEANUP(raw_page_free) struct raw_page metrics = {.rest = buffer_text(&pages[PAGE_METRICS])};
    CLEANUP(raw_page_free) struct raw_page names = {.rest = buffer_text(&pages[PAGE_NAMES])};
    struct table_row row;
    for (int i = 0; i < SUMMARY_MAX_KERNELS && next_kernel(&metrics, &row); i++) {
        struct result_profiled_kernel *kernel = ITEMS_ADD(&kernels);
        read_kernel(row, kernel);
        source_page_add_lines(kernel, buffer_text(&pages[PAGE_SOURCE]),
                              next_kernel(&names, &row) ? table_text(row, "Kernel Name") : "");
    }
    return kernels;
}
