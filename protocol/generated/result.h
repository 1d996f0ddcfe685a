// Written by scripts/generate from api/. Change it there.
#pragma once

#include "protocol/generated/enums.h"
#include "protocol/record.h"

// The timed rounds of one size.
struct result_timing {
    // Such as "N=25000000".
    const char *case_name;
    double median_us;
    double p10_us;
    double p90_us;
    int64_t rounds;
    double gb_per_s;
    double tflop_per_s;
    // The time to move its bytes at the GPU's peak bandwidth.
    double floor_us;
};
extern const struct record_type result_timing_type;

struct result_timing_list {
    struct result_timing *items;
    size_t count;
};

// The state of the GPU after timing.
struct result_gpu {
    int64_t sm_clock_mhz;
    int64_t memory_clock_mhz;
    int64_t temperature_c;
    double peak_gb_per_s;
    // How often the timing began again, because another process disturbed it.
    int64_t repeated_runs;
    bool throttled;
    // Whether the run that counts was disturbed too.
    bool disturbed;

    bool has_sm_clock_mhz;
    bool has_memory_clock_mhz;
    bool has_temperature_c;
    bool has_throttled;
    bool has_peak_gb_per_s;
    bool has_repeated_runs;
    bool has_disturbed;
};
extern const struct record_type result_gpu_type;

struct result_cost_part {
    const char *kind;
    const char *name;
    // From 0.005 to 1.
    double share;
};
extern const struct record_type result_cost_part_type;

struct result_cost_part_list {
    struct result_cost_part *items;
    size_t count;
};

// The modelled cost, for an accepted submit on the emulator and for analyse.
struct result_cost {
    // The model's version.
    int64_t model;
    // The cost, to four digits.
    double units;
    // The sizes that were counted.
    const char *case_name;
    // The largest sizes that were run and checked.
    const char *checked_case;
    // The sizes that it is scaled to.
    const char *ranked_case;
    // The largest first.
    struct result_cost_part_list parts;

    bool has_parts;
};
extern const struct record_type result_cost_type;

// It has only a verdict if it failed, or if its time could not be believed.
struct result_compared {
    enum verdict verdict;
    double time_us;
    // Half of the time's 95% interval, as a share of it.
    double noise;
    // To the first source's time.
    double ratio;
    double ratio_noise;

    bool has_time_us;
    bool has_noise;
    bool has_ratio;
    bool has_ratio_noise;
};
extern const struct record_type result_compared_type;

struct result_compared_list {
    struct result_compared *items;
    size_t count;
};

struct result_comparison {
    int64_t rounds;
    // The first source, and then its rivals.
    struct result_compared_list entries;
};
extern const struct record_type result_comparison_type;

// The vendor's library that a baseline calls.
struct result_library {
    const char *name;
    const char *version;
};
extern const struct record_type result_library_type;

struct result_case_group {
    int64_t passed;
    int64_t total;
};
extern const struct record_type result_case_group_type;

// Only where every case was judged, as in a screen. The examples are in no group.
struct result_case_groups {
    struct result_case_group small;
    struct result_case_group edges;
    struct result_case_group large;
};
extern const struct record_type result_case_groups_type;

struct result_cases {
    int64_t passed;
    int64_t total;
    // The cases that are too large for the emulator.
    struct text_list left_out;
    struct result_case_groups *groups;

    bool has_passed;
    bool has_total;
    bool has_left_out;
};
extern const struct record_type result_cases_type;

// The output as a matrix of its last dimension, cut into at most 32 × 64 cells.
struct result_wrong_map {
    int64_t rows;
    int64_t columns;
    // Row by row, each cell's share of wrong elements.
    struct number_list cells;
};
extern const struct record_type result_wrong_map_type;

// Where it failed. The members from argument on are those of a wrong answer.
struct result_failure {
    const char *case_name;
    // Of the job, from 1. With the seed, it gives the inputs.
    int64_t round;
    int64_t line;
    // As in a Diagnostic.
    const char *file;
    const char *argument;
    struct integer_list shape;
    // The coordinates of the first wrong element.
    struct integer_list index;
    // This and the next two are strings, as they may be NaN.
    const char *expected;
    const char *got;
    const char *allowed;
    // How many elements are wrong.
    int64_t wrong;
    int64_t elements;
    struct result_wrong_map *map;

    bool has_round;
    bool has_line;
    bool has_shape;
    bool has_index;
    bool has_wrong;
    bool has_elements;
};
extern const struct record_type result_failure_type;

// Values are strings, because they may be NaN. A drawn parameter has an empty shape.
struct result_cause_array {
    const char *name;
    struct integer_list shape;
    struct text_list given;
    struct text_list got;
    struct text_list expected;
    // Places in got.
    struct integer_list wrong;

    bool has_given;
    bool has_got;
    bool has_expected;
    bool has_wrong;
};
extern const struct record_type result_cause_array_type;

struct result_cause_array_list {
    struct result_cause_array *items;
    size_t count;
};

// What calling the code again on the emulator has shown.
struct result_cause {
    enum cause_kind kind;
    const char *text;
    const char *next_step;
    int64_t line;
    // What `line` could be, with which the code passed.
    const char *new_line;
    // The other side of a race, a barrier or a copy. With a `new_line`, where the mistake shows.
    int64_t other_line;
    // As in a Diagnostic.
    const char *file;
    const char *other_file;
    // The smallest that was seen to fail.
    const char *case_name;
    // One that is smaller in one size, and passed.
    const char *passing_case;
    // The arguments of that case that have up to 64 elements, unless it is a pattern.
    struct result_cause_array_list arrays;

    bool has_line;
    bool has_other_line;
    bool has_arrays;
};
extern const struct record_type result_cause_type;

struct result_output_array {
    const char *name;
    struct integer_list shape;
    // The first 128 elements, as strings, because they may be NaN.
    struct text_list values;
};
extern const struct record_type result_output_array_type;

struct result_output_array_list {
    struct result_output_array *items;
    size_t count;
};

// For run, what the code wrote in the case with a wrong answer, or else in the first.
struct result_outputs {
    const char *case_name;
    struct result_output_array_list arrays;
};
extern const struct record_type result_outputs_type;

// A message of the compiler about the source.
struct result_diagnostic {
    // 0 if unknown, as is the column.
    int64_t line;
    // From the CLI alone, where the source has local headers.
    const char *file;
    int64_t column;
    enum severity severity;
    const char *message;
    const char *fix;
};
extern const struct record_type result_diagnostic_type;

struct result_diagnostic_list {
    struct result_diagnostic *items;
    size_t count;
};

// The 32-byte sectors of global memory that were moved, and the fewest that would do.
struct result_sectors {
    int64_t sectors;
    int64_t ideal;
};
extern const struct record_type result_sectors_type;

// The passes through shared memory, and how many there would be with no bank conflict.
struct result_wavefronts {
    int64_t wavefronts;
    int64_t ideal;
};
extern const struct record_type result_wavefronts_type;

struct result_branches {
    int64_t executed;
    int64_t divergent;
};
extern const struct record_type result_branches_type;

// Each event counts once for a warp, over all launches. The total has no line or heat.
struct result_line_counts {
    int64_t line;
    // What the line wastes, from 0 to 1.
    double heat;
    int64_t instructions;
    struct result_sectors *loads;
    struct result_sectors *stores;
    struct result_wavefronts *shared;
    struct result_branches *branches;

    bool has_line;
    bool has_heat;
};
extern const struct record_type result_line_counts_type;

struct result_line_counts_list {
    struct result_line_counts *items;
    size_t count;
};

struct result_hazard {
    const char *kind;
    int64_t line;
    int64_t thread[3];
    int64_t other_line;
    int64_t other_thread[3];
    int64_t block[3];
    int64_t count;
    const char *text;

    bool has_other_line;
    bool has_other_thread;
};
extern const struct record_type result_hazard_type;

struct result_hazard_list {
    struct result_hazard *items;
    size_t count;
};

struct result_analysis {
    const char *case_name;
    struct result_line_counts total;
    // Up to 2,048 lines that ran.
    struct result_line_counts_list lines;
    // Up to 16.
    struct result_hazard_list hazards;
};
extern const struct record_type result_analysis_type;

// How many blocks each resource that the kernel uses has room for.
struct result_blocks_allowed {
    int64_t warps;
    int64_t blocks;
    int64_t registers;
    int64_t shared_memory;
    int64_t barriers;

    bool has_warps;
    bool has_blocks;
    bool has_registers;
    bool has_shared_memory;
    bool has_barriers;
};
extern const struct record_type result_blocks_allowed_type;

// What one multiprocessor holds at once.
struct result_occupancy {
    int64_t blocks;
    int64_t warps;
    int64_t most_warps;
    struct result_blocks_allowed blocks_allowed;
    enum resource limited_by;
    // How many times the grid fills the GPU.
    double waves;

    bool has_waves;
};
extern const struct record_type result_occupancy_type;

struct result_code_row {
    // 0 is none of the source's.
    int64_t line;
    const char *text;
};
extern const struct record_type result_code_row_type;

struct result_code_row_list {
    struct result_code_row *items;
    size_t count;
};

// All kernels together get 384 KiB of each kind of code, and the longest is served first.
struct result_inspected_code {
    struct result_code_row_list rows;
    int64_t instructions;
    // Rows.
    int64_t left_out;
};
extern const struct record_type result_inspected_code_type;

struct result_inspected_kernel {
    const char *name;
    // With its scopes and template arguments.
    const char *full_name;
    int64_t line;
    // Of a thread, as are the spills and the stack.
    int64_t registers;
    int64_t spill_store_bytes;
    int64_t spill_load_bytes;
    int64_t stack_bytes;
    // The line with the most accesses to local memory, or 0.
    int64_t local_memory_line;
    int64_t static_shared_bytes;
    int64_t launches;
    // The sum of the launches that the timeline holds.
    double time_us;
    // Of its largest launch, as are the next four.
    int64_t grid[3];
    int64_t block[3];
    int64_t cluster[3];
    int64_t dynamic_shared_bytes;
    struct result_occupancy *occupancy;
    struct result_inspected_code *ptx;
    struct result_inspected_code *sass;
    bool tensor_cores;
    bool launches_others;

    bool has_line;
    bool has_registers;
    bool has_spill_store_bytes;
    bool has_spill_load_bytes;
    bool has_stack_bytes;
    bool has_local_memory_line;
    bool has_tensor_cores;
    bool has_launches_others;
    bool has_static_shared_bytes;
    bool has_launches;
    bool has_time_us;
    bool has_grid;
    bool has_block;
    bool has_cluster;
    bool has_dynamic_shared_bytes;
};
extern const struct record_type result_inspected_kernel_type;

struct result_inspected_kernel_list {
    struct result_inspected_kernel *items;
    size_t count;
};

struct result_span {
    enum activity kind;
    // 0 is the default stream.
    int64_t stream;
    double start_us;
    double duration_us;
    // A launch's index in kernels.
    int64_t kernel;
    int64_t blocks;
    int64_t bytes;

    bool has_kernel;
    bool has_blocks;
    bool has_bytes;
};
extern const struct record_type result_span_type;

struct result_span_list {
    struct result_span *items;
    size_t count;
};

struct result_interval {
    double start_us;
    double duration_us;
};
extern const struct record_type result_interval_type;

struct result_interval_list {
    struct result_interval *items;
    size_t count;
};

struct result_timeline {
    double total_us;
    // The first 256.
    struct result_span_list spans;
    // When every stream was idle, and waited for the host.
    struct result_interval_list waits;
    // Spans.
    int64_t left_out;
};
extern const struct record_type result_timeline_type;

struct result_peak_rates {
    double fp64;
    double fp32;
    double tensor_fp16;
    double tensor_8bit;

    bool has_fp64;
    bool has_fp32;
    bool has_tensor_fp16;
    bool has_tensor_8bit;
};
extern const struct record_type result_peak_rates_type;

struct result_roofline {
    // By the problem's formula, as are the operations.
    double bytes;
    double operations;
    double time_us;
    // As measured on this GPU, like the next.
    double peak_gb_per_s;
    struct result_peak_rates peak_tflop_per_s;
    // The units that the work belongs on. Never memory.
    enum roof arithmetic;
    // The one that binds.
    enum roof limit;
    // The time that it allows.
    double limit_us;
    // That over the solution's time.
    double share;
};
extern const struct record_type result_roofline_type;

struct result_inspection {
    const char *case_name;
    // Such as sm_90a.
    const char *architecture;
    int64_t multiprocessors;
    // The first 32 to be launched, or the file's where the run did not finish.
    struct result_inspected_kernel_list kernels;
    struct result_timeline *timeline;
    struct result_roofline *roofline;
    // A sentence for each thing that could not be given, and why.
    struct text_list missing;

    bool has_multiprocessors;
};
extern const struct record_type result_inspection_type;

struct result_stall {
    // Nsight Compute's name for it.
    const char *reason;
    // Of the warps' time.
    double share;
    // The same in plain words.
    const char *text;
};
extern const struct record_type result_stall_type;

struct result_stall_list {
    struct result_stall *items;
    size_t count;
};

struct result_traffic {
    double actual;
    double ideal;
    // The excess, as a share of the kernel's traffic.
    double waste;
};
extern const struct record_type result_traffic_type;

struct result_profiled_line {
    int64_t line;
    // Of the samples.
    double share;
    double idle_lanes;
    // Its chief stall.
    const char *reason;
    const char *text;
    // Of global memory.
    struct result_traffic *sectors;
    // Through shared memory.
    struct result_traffic *passes;
};
extern const struct record_type result_profiled_line_type;

struct result_profiled_line_list {
    struct result_profiled_line *items;
    size_t count;
};

// Throughputs, occupancies and rates are shares, from 0 to 1.
struct result_profiled_kernel {
    const char *name;
    int64_t grid[3];
    int64_t block[3];
    double time_us;
    double registers;
    // Of the GPU.
    double multiprocessors;
    // How many times the grid fills the GPU.
    double waves;
    double achieved_occupancy;
    double theoretical_occupancy;
    // Of the busiest unit of its kind.
    double compute_throughput;
    // Likewise.
    double memory_throughput;
    double dram_throughput;
    double l1_throughput;
    double dram_gb_per_s;
    // The share of each 32-byte sector of global memory that was wanted.
    double load_efficiency;
    double store_efficiency;
    double l1_hit_rate;
    double l2_hit_rate;
    // In the average instruction.
    double active_lanes;
    // The top three.
    struct result_stall_list stalls;
    // Up to 12 lines that wait or waste the most.
    struct result_profiled_line_list lines;

    bool has_registers;
    bool has_multiprocessors;
    bool has_waves;
    bool has_achieved_occupancy;
    bool has_theoretical_occupancy;
    bool has_compute_throughput;
    bool has_memory_throughput;
    bool has_dram_throughput;
    bool has_l1_throughput;
    bool has_dram_gb_per_s;
    bool has_load_efficiency;
    bool has_store_efficiency;
    bool has_l1_hit_rate;
    bool has_l2_hit_rate;
    bool has_active_lanes;
};
extern const struct record_type result_profiled_kernel_type;

struct result_profiled_kernel_list {
    struct result_profiled_kernel *items;
    size_t count;
};

// The report for ncu-ui.
struct result_profile_report {
    int64_t bytes;
    // On a site, the submission to download it from.
    int64_t submission;

    bool has_submission;
};
extern const struct record_type result_profile_report_type;

struct result_profile {
    const char *case_name;
    // The first launch of each of the first six.
    struct result_profiled_kernel_list kernels;
    struct result_profile_report *report;
    // Why the profiler did not finish.
    const char *incomplete;
};
extern const struct record_type result_profile_type;

struct result_check_pass {
    const char *name;
    int64_t cases;
    int64_t findings;
    const char *last_case;
    // Why the tool did not finish.
    const char *incomplete;
};
extern const struct record_type result_check_pass_type;

struct result_check_pass_list {
    struct result_check_pass *items;
    size_t count;
};

struct result_finding {
    // out_of_bounds, misaligned, race or fault.
    enum advice_kind kind;
    // Of the access nearest to its array, or of a race's writer. 0 if unknown.
    int64_t line;
    // Of a race's other side.
    int64_t other_line;
    int64_t thread[3];
    int64_t block[3];
    int64_t other_thread[3];
    // memcheck's reports among its first 2,000, or racecheck's hazards, one a byte.
    int64_t count;
    const char *text;

    bool has_other_line;
    bool has_thread;
    bool has_block;
    bool has_other_thread;
};
extern const struct record_type result_finding_type;

struct result_finding_list {
    struct result_finding *items;
    size_t count;
};

struct result_check {
    struct result_check_pass_list tools;
    struct result_finding_list findings;
};
extern const struct record_type result_check_type;

struct result_verified_solution {
    const char *name;
    enum verdict verdict;
    double tolerance_used;
    double time_us;

    bool has_tolerance_used;
    bool has_time_us;
};
extern const struct record_type result_verified_solution_type;

struct result_verified_solution_list {
    struct result_verified_solution *items;
    size_t count;
};

// The reference's answer to an example, for the author to confirm.
struct result_example_answer {
    // Its index in problem.json.
    int64_t example;
    const char *case_name;
    // As problem.json takes them.
    cJSON *outputs;
};
extern const struct record_type result_example_answer_type;

struct result_example_answer_list {
    struct result_example_answer *items;
    size_t count;
};

struct result_saved_case {
    const char *name;
    double tolerance_used;
    bool passed;

    bool has_tolerance_used;
};
extern const struct record_type result_saved_case_type;

struct result_saved_case_list {
    struct result_saved_case *items;
    size_t count;
};

struct result_survivor {
    int64_t line;
    const char *before;
    const char *after;
};
extern const struct record_type result_survivor_type;

struct result_survivor_list {
    struct result_survivor *items;
    size_t count;
};

struct result_mutants {
    // The right one that they were made from.
    const char *solution;
    int64_t possible;
    int64_t judged;
    // Those that were accepted, and that the package does not explain.
    struct result_survivor_list survivors;
    // Why they could not all be judged.
    const char *error;
};
extern const struct record_type result_mutants_type;

// What a job of the kind verify found in a problem.
struct result_verification {
    // A sentence for each broken rule.
    struct text_list findings;
    struct result_verified_solution_list solutions;
    // For each example whose outputs are missing or wrong.
    struct result_example_answer_list answers;
    struct result_saved_case_list saved_cases;
    struct result_mutants *mutants;
    bool passed;

    bool has_answers;
    bool has_saved_cases;
};
extern const struct record_type result_verification_type;

struct advice {
    enum advice_kind kind;
    // 0 where it is about no one line.
    int64_t line;
    const char *text;
};
extern const struct record_type advice_type;

struct advice_list {
    struct advice *items;
    size_t count;
};

// The wall time of each stage that the job reached.
struct result_stages {
    int64_t compile;
    // For all its turns on the device.
    int64_t wait;
    int64_t start;
    int64_t check;
    int64_t time;
    int64_t cost;
    // Under Nsight Compute or compute-sanitizer.
    int64_t tool;
    // Reading a profile's report.
    int64_t read;
    int64_t total;

    bool has_compile;
    bool has_wait;
    bool has_start;
    bool has_check;
    bool has_time;
    bool has_cost;
    bool has_tool;
    bool has_read;
    bool has_total;
};
extern const struct record_type result_stages_type;

// What the job used of its two limits on time.
struct result_own_time {
    // All calls of solve together.
    int64_t calls;
    // The part in which host code ran or slept.
    int64_t host_code;
};
extern const struct record_type result_own_time_type;

// Others than the author and staff get only the members that are marked x-public.
struct result {
    enum verdict verdict;
    // Plain text: what happened, and what to do next. It may have several lines.
    const char *message;
    const char *backend;
    // The GPU's model, or emulator.
    const char *device;
    // The version of CUDA.
    const char *toolchain;
    // Its slug.
    const char *problem;
    // A hash of all that decides the problem's verdicts.
    const char *problem_version;
    // The score: the geometric mean of the medians in timings. Never on the emulator.
    double time_us;
    struct result_timing_list timings;
    struct result_gpu *gpu;
    struct result_cost *cost;
    struct result_comparison *comparison;
    struct result_library *baseline;
    struct result_cases *cases;
    // The largest error of any passing element, as a share of what it was allowed.
    double tolerance_used;
    struct result_failure *failure;
    // Of a wrong answer, a runtime error or a time limit. It is added after the verdict.
    struct result_cause *cause;
    // A race in an accepted submit. It is added after the verdict.
    struct result_cause *warning;
    struct result_outputs *outputs;
    // From which the inputs were drawn. `warpjudge judge --seed` draws them again.
    int64_t seed;
    struct result_diagnostic_list diagnostics;
    // Those that the source chose in its nvcc-options lines.
    struct text_list compiler_options;
    // The compiler's own text, up to 16 KiB.
    const char *compiler_output;
    // What the code printed in the failing case, or else in the first. Up to 16 KiB, or all of it
    // for play.
    const char *output;
    // For play, what main returned.
    int64_t exit_code;
    struct result_analysis *analysis;
    struct result_inspection *inspection;
    struct result_profile *profile;
    struct result_check *check;
    struct result_verification *verification;
    // Up to three pieces, with the most to gain first.
    struct advice_list advice;
    // A profile's report, in base64. The server keeps it apart, and no command prints it.
    const char *attachment;
    // Things worth knowing that did not change the verdict.
    struct text_list notes;
    struct result_stages *stages_ms;
    struct result_own_time *own_ms;
    // True for a judge_error whose cause is a host too busy to judge.
    bool host_busy;
    // True for a judge_error whose cause is an uploaded problem's own reference.
    bool reference_failed;
    // True for an accepted submit that belongs on a board.
    bool ranked;

    bool has_host_busy;
    bool has_reference_failed;
    bool has_ranked;
    bool has_time_us;
    bool has_timings;
    bool has_tolerance_used;
    bool has_seed;
    bool has_diagnostics;
    bool has_compiler_options;
    bool has_exit_code;
    bool has_advice;
    bool has_notes;
};
extern const struct record_type result_type;
