// Written by scripts/generate from api/. Change it there.
#include "protocol/generated/result.h"

const char *const verdict_names[VERDICT_COUNT] = {
    "accepted",     "wrong_answer", "compile_error", "runtime_error", "time_limit",
    "memory_limit", "output_limit", "cancelled",     "unsupported",   "judge_error"};

static const struct field result_timing_fields[] = {
    {"case", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_timing, case_name)},
    {"median_us", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_timing, median_us)},
    {"p10_us", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_timing, p10_us)},
    {"p90_us", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_timing, p90_us)},
    {"rounds", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_timing, rounds)},
    {"gb_per_s", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_timing, gb_per_s)},
    {"tflop_per_s", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_timing, tflop_per_s)},
    {"floor_us", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_timing, floor_us)},
};
const struct record_type result_timing_type =
    RECORD_TYPE(struct result_timing, result_timing_fields);

static const struct field result_gpu_fields[] = {
    {"sm_clock_mhz", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_gpu, sm_clock_mhz),
     .optional = true, .flag_offset = offsetof(struct result_gpu, has_sm_clock_mhz)},
    {"memory_clock_mhz", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_gpu, memory_clock_mhz), .optional = true,
     .flag_offset = offsetof(struct result_gpu, has_memory_clock_mhz)},
    {"temperature_c", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_gpu, temperature_c), .optional = true,
     .flag_offset = offsetof(struct result_gpu, has_temperature_c)},
    {"throttled", FIELD_BOOL, SHAPE_ONE, .offset = offsetof(struct result_gpu, throttled),
     .optional = true, .flag_offset = offsetof(struct result_gpu, has_throttled)},
    {"peak_gb_per_s", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_gpu, peak_gb_per_s),
     .optional = true, .flag_offset = offsetof(struct result_gpu, has_peak_gb_per_s)},
    {"repeated_runs", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_gpu, repeated_runs), .optional = true,
     .flag_offset = offsetof(struct result_gpu, has_repeated_runs)},
    {"disturbed", FIELD_BOOL, SHAPE_ONE, .offset = offsetof(struct result_gpu, disturbed),
     .optional = true, .flag_offset = offsetof(struct result_gpu, has_disturbed)},
};
const struct record_type result_gpu_type = RECORD_TYPE(struct result_gpu, result_gpu_fields);

static const struct field result_cost_part_fields[] = {
    {"kind", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_cost_part, kind)},
    {"name", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_cost_part, name)},
    {"share", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_cost_part, share)},
};
const struct record_type result_cost_part_type =
    RECORD_TYPE(struct result_cost_part, result_cost_part_fields);

static const struct field result_cost_fields[] = {
    {"model", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_cost, model)},
    {"units", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_cost, units)},
    {"case", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_cost, case_name)},
    {"checked_case", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_cost, checked_case),
     .optional = true},
    {"ranked_case", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_cost, ranked_case),
     .optional = true},
    {"parts", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_cost, parts),
     .optional = true, .flag_offset = offsetof(struct result_cost, has_parts),
     .record = &result_cost_part_type},
};
const struct record_type result_cost_type = RECORD_TYPE(struct result_cost, result_cost_fields);

static const struct field result_compared_fields[] = {
    {"verdict", FIELD_ENUM, SHAPE_ONE, .offset = offsetof(struct result_compared, verdict),
     .names = verdict_names, .name_count = VERDICT_COUNT},
    {"time_us", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_compared, time_us),
     .optional = true, .flag_offset = offsetof(struct result_compared, has_time_us)},
    {"noise", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_compared, noise),
     .optional = true, .flag_offset = offsetof(struct result_compared, has_noise)},
    {"ratio", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_compared, ratio),
     .optional = true, .flag_offset = offsetof(struct result_compared, has_ratio)},
    {"ratio_noise", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_compared, ratio_noise), .optional = true,
     .flag_offset = offsetof(struct result_compared, has_ratio_noise)},
};
const struct record_type result_compared_type =
    RECORD_TYPE(struct result_compared, result_compared_fields);

static const struct field result_comparison_fields[] = {
    {"rounds", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_comparison, rounds)},
    {"entries", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_comparison, entries),
     .record = &result_compared_type},
};
const struct record_type result_comparison_type =
    RECORD_TYPE(struct result_comparison, result_comparison_fields);

static const struct field result_library_fields[] = {
    {"name", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_library, name)},
    {"version", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_library, version),
     .optional = true},
};
const struct record_type result_library_type =
    RECORD_TYPE(struct result_library, result_library_fields);

static const struct field result_case_group_fields[] = {
    {"passed", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_case_group, passed)},
    {"total", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_case_group, total)},
};
const struct record_type result_case_group_type =
    RECORD_TYPE(struct result_case_group, result_case_group_fields);

static const struct field result_case_groups_fields[] = {
    {"small", FIELD_RECORD, SHAPE_ONE, .offset = offsetof(struct result_case_groups, small),
     .record = &result_case_group_type},
    {"edges", FIELD_RECORD, SHAPE_ONE, .offset = offsetof(struct result_case_groups, edges),
     .record = &result_case_group_type},
    {"large", FIELD_RECORD, SHAPE_ONE, .offset = offsetof(struct result_case_groups, large),
     .record = &result_case_group_type},
};
const struct record_type result_case_groups_type =
    RECORD_TYPE(struct result_case_groups, result_case_groups_fields);

static const struct field result_cases_fields[] = {
    {"passed", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_cases, passed),
     .optional = true, .flag_offset = offsetof(struct result_cases, has_passed)},
    {"total", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_cases, total),
     .optional = true, .flag_offset = offsetof(struct result_cases, has_total)},
    {"left_out", FIELD_TEXT, SHAPE_LIST, .offset = offsetof(struct result_cases, left_out),
     .optional = true, .flag_offset = offsetof(struct result_cases, has_left_out)},
    {"groups", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result_cases, groups),
     .optional = true, .record = &result_case_groups_type},
};
const struct record_type result_cases_type = RECORD_TYPE(struct result_cases, result_cases_fields);

static const struct field result_wrong_map_fields[] = {
    {"rows", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_wrong_map, rows)},
    {"columns", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_wrong_map, columns)},
    {"cells", FIELD_NUMBER, SHAPE_LIST, .offset = offsetof(struct result_wrong_map, cells)},
};
const struct record_type result_wrong_map_type =
    RECORD_TYPE(struct result_wrong_map, result_wrong_map_fields);

static const struct field result_failure_fields[] = {
    {"case", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_failure, case_name),
     .optional = true},
    {"round", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_failure, round),
     .optional = true, .flag_offset = offsetof(struct result_failure, has_round)},
    {"line", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_failure, line),
     .optional = true, .flag_offset = offsetof(struct result_failure, has_line)},
    {"file", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_failure, file),
     .optional = true},
    {"argument", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_failure, argument),
     .optional = true},
    {"shape", FIELD_INTEGER, SHAPE_LIST, .offset = offsetof(struct result_failure, shape),
     .optional = true, .flag_offset = offsetof(struct result_failure, has_shape)},
    {"index", FIELD_INTEGER, SHAPE_LIST, .offset = offsetof(struct result_failure, index),
     .optional = true, .flag_offset = offsetof(struct result_failure, has_index)},
    {"expected", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_failure, expected),
     .optional = true},
    {"got", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_failure, got),
     .optional = true},
    {"allowed", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_failure, allowed),
     .optional = true},
    {"wrong", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_failure, wrong),
     .optional = true, .flag_offset = offsetof(struct result_failure, has_wrong)},
    {"elements", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_failure, elements),
     .optional = true, .flag_offset = offsetof(struct result_failure, has_elements)},
    {"map", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result_failure, map),
     .optional = true, .record = &result_wrong_map_type},
};
const struct record_type result_failure_type =
    RECORD_TYPE(struct result_failure, result_failure_fields);

const char *const cause_kind_names[CAUSE_COUNT] = {
    NULL,           "race",          "divergent_barrier", "missing_wait",
    "unset_memory", "out_of_bounds", "misaligned",        "deadlock",
    "long_loop",    "fault",         "input_changed",     "not_written",
    "not_read",     "precision",     "not_finite",        "wrong_value",
    "unknown"};

static const struct field result_cause_array_fields[] = {
    {"name", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_cause_array, name)},
    {"shape", FIELD_INTEGER, SHAPE_LIST, .offset = offsetof(struct result_cause_array, shape)},
    {"given", FIELD_TEXT, SHAPE_LIST, .offset = offsetof(struct result_cause_array, given),
     .optional = true, .flag_offset = offsetof(struct result_cause_array, has_given)},
    {"got", FIELD_TEXT, SHAPE_LIST, .offset = offsetof(struct result_cause_array, got),
     .optional = true, .flag_offset = offsetof(struct result_cause_array, has_got)},
    {"expected", FIELD_TEXT, SHAPE_LIST, .offset = offsetof(struct result_cause_array, expected),
     .optional = true, .flag_offset = offsetof(struct result_cause_array, has_expected)},
    {"wrong", FIELD_INTEGER, SHAPE_LIST, .offset = offsetof(struct result_cause_array, wrong),
     .optional = true, .flag_offset = offsetof(struct result_cause_array, has_wrong)},
};
const struct record_type result_cause_array_type =
    RECORD_TYPE(struct result_cause_array, result_cause_array_fields);

static const struct field result_cause_fields[] = {
    {"kind", FIELD_ENUM, SHAPE_ONE, .offset = offsetof(struct result_cause, kind),
     .names = cause_kind_names, .name_count = CAUSE_COUNT},
    {"text", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_cause, text)},
    {"next_step", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_cause, next_step),
     .optional = true},
    {"line", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_cause, line),
     .optional = true, .flag_offset = offsetof(struct result_cause, has_line)},
    {"new_line", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_cause, new_line),
     .optional = true},
    {"other_line", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_cause, other_line),
     .optional = true, .flag_offset = offsetof(struct result_cause, has_other_line)},
    {"file", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_cause, file),
     .optional = true},
    {"other_file", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_cause, other_file),
     .optional = true},
    {"case", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_cause, case_name),
     .optional = true},
    {"passing_case", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_cause, passing_case),
     .optional = true},
    {"arrays", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_cause, arrays),
     .optional = true, .flag_offset = offsetof(struct result_cause, has_arrays),
     .record = &result_cause_array_type},
};
const struct record_type result_cause_type = RECORD_TYPE(struct result_cause, result_cause_fields);

static const struct field result_output_array_fields[] = {
    {"name", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_output_array, name)},
    {"shape", FIELD_INTEGER, SHAPE_LIST, .offset = offsetof(struct result_output_array, shape)},
    {"values", FIELD_TEXT, SHAPE_LIST, .offset = offsetof(struct result_output_array, values)},
};
const struct record_type result_output_array_type =
    RECORD_TYPE(struct result_output_array, result_output_array_fields);

static const struct field result_outputs_fields[] = {
    {"case", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_outputs, case_name)},
    {"arrays", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_outputs, arrays),
     .record = &result_output_array_type},
};
const struct record_type result_outputs_type =
    RECORD_TYPE(struct result_outputs, result_outputs_fields);

const char *const severity_names[SEVERITY_COUNT] = {NULL, "error", "warning"};

static const struct field result_diagnostic_fields[] = {
    {"line", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_diagnostic, line)},
    {"file", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_diagnostic, file),
     .optional = true},
    {"column", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_diagnostic, column)},
    {"severity", FIELD_ENUM, SHAPE_ONE, .offset = offsetof(struct result_diagnostic, severity),
     .names = severity_names, .name_count = SEVERITY_COUNT},
    {"message", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_diagnostic, message)},
    {"fix", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_diagnostic, fix),
     .optional = true},
};
const struct record_type result_diagnostic_type =
    RECORD_TYPE(struct result_diagnostic, result_diagnostic_fields);

static const struct field result_sectors_fields[] = {
    {"sectors", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_sectors, sectors)},
    {"ideal", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_sectors, ideal)},
};
const struct record_type result_sectors_type =
    RECORD_TYPE(struct result_sectors, result_sectors_fields);

static const struct field result_wavefronts_fields[] = {
    {"wavefronts", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_wavefronts, wavefronts)},
    {"ideal", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_wavefronts, ideal)},
};
const struct record_type result_wavefronts_type =
    RECORD_TYPE(struct result_wavefronts, result_wavefronts_fields);

static const struct field result_branches_fields[] = {
    {"executed", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_branches, executed)},
    {"divergent", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_branches, divergent)},
};
const struct record_type result_branches_type =
    RECORD_TYPE(struct result_branches, result_branches_fields);

static const struct field result_line_counts_fields[] = {
    {"line", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_line_counts, line),
     .optional = true, .flag_offset = offsetof(struct result_line_counts, has_line)},
    {"heat", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_line_counts, heat),
     .optional = true, .flag_offset = offsetof(struct result_line_counts, has_heat)},
    {"instructions", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_line_counts, instructions)},
    {"loads", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result_line_counts, loads),
     .optional = true, .record = &result_sectors_type},
    {"stores", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result_line_counts, stores),
     .optional = true, .record = &result_sectors_type},
    {"shared", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result_line_counts, shared),
     .optional = true, .record = &result_wavefronts_type},
    {"branches", FIELD_RECORD, SHAPE_POINTER,
     .offset = offsetof(struct result_line_counts, branches), .optional = true,
     .record = &result_branches_type},
};
const struct record_type result_line_counts_type =
    RECORD_TYPE(struct result_line_counts, result_line_counts_fields);

static const struct field result_hazard_fields[] = {
    {"kind", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_hazard, kind)},
    {"line", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_hazard, line)},
    {"thread", FIELD_INTEGER, SHAPE_DIM3, .offset = offsetof(struct result_hazard, thread)},
    {"other_line", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_hazard, other_line),
     .optional = true, .flag_offset = offsetof(struct result_hazard, has_other_line)},
    {"other_thread", FIELD_INTEGER, SHAPE_DIM3,
     .offset = offsetof(struct result_hazard, other_thread), .optional = true,
     .flag_offset = offsetof(struct result_hazard, has_other_thread)},
    {"block", FIELD_INTEGER, SHAPE_DIM3, .offset = offsetof(struct result_hazard, block)},
    {"count", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_hazard, count)},
    {"text", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_hazard, text)},
};
const struct record_type result_hazard_type =
    RECORD_TYPE(struct result_hazard, result_hazard_fields);

static const struct field result_analysis_fields[] = {
    {"case", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_analysis, case_name)},
    {"total", FIELD_RECORD, SHAPE_ONE, .offset = offsetof(struct result_analysis, total),
     .record = &result_line_counts_type},
    {"lines", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_analysis, lines),
     .record = &result_line_counts_type},
    {"hazards", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_analysis, hazards),
     .record = &result_hazard_type},
};
const struct record_type result_analysis_type =
    RECORD_TYPE(struct result_analysis, result_analysis_fields);

static const struct field result_blocks_allowed_fields[] = {
    {"warps", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_blocks_allowed, warps),
     .optional = true, .flag_offset = offsetof(struct result_blocks_allowed, has_warps)},
    {"blocks", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_blocks_allowed, blocks),
     .optional = true, .flag_offset = offsetof(struct result_blocks_allowed, has_blocks)},
    {"registers", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_blocks_allowed, registers), .optional = true,
     .flag_offset = offsetof(struct result_blocks_allowed, has_registers)},
    {"shared_memory", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_blocks_allowed, shared_memory), .optional = true,
     .flag_offset = offsetof(struct result_blocks_allowed, has_shared_memory)},
    {"barriers", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_blocks_allowed, barriers), .optional = true,
     .flag_offset = offsetof(struct result_blocks_allowed, has_barriers)},
};
const struct record_type result_blocks_allowed_type =
    RECORD_TYPE(struct result_blocks_allowed, result_blocks_allowed_fields);

const char *const resource_names[RESOURCE_COUNT] = {NULL,        "warps",         "blocks",
                                                    "registers", "shared_memory", "barriers"};

static const struct field result_occupancy_fields[] = {
    {"blocks", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_occupancy, blocks)},
    {"warps", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_occupancy, warps)},
    {"most_warps", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_occupancy, most_warps)},
    {"blocks_allowed", FIELD_RECORD, SHAPE_ONE,
     .offset = offsetof(struct result_occupancy, blocks_allowed),
     .record = &result_blocks_allowed_type},
    {"limited_by", FIELD_ENUM, SHAPE_ONE, .offset = offsetof(struct result_occupancy, limited_by),
     .optional = true, .names = resource_names, .name_count = RESOURCE_COUNT},
    {"waves", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_occupancy, waves),
     .optional = true, .flag_offset = offsetof(struct result_occupancy, has_waves)},
};
const struct record_type result_occupancy_type =
    RECORD_TYPE(struct result_occupancy, result_occupancy_fields);

static const struct field result_code_row_fields[] = {
    {"line", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_code_row, line)},
    {"text", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_code_row, text)},
};
const struct record_type result_code_row_type =
    RECORD_TYPE(struct result_code_row, result_code_row_fields);

static const struct field result_inspected_code_fields[] = {
    {"rows", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_inspected_code, rows),
     .record = &result_code_row_type},
    {"instructions", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_inspected_code, instructions)},
    {"left_out", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_inspected_code, left_out)},
};
const struct record_type result_inspected_code_type =
    RECORD_TYPE(struct result_inspected_code, result_inspected_code_fields);

static const struct field result_inspected_kernel_fields[] = {
    {"name", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_inspected_kernel, name)},
    {"full_name", FIELD_TEXT, SHAPE_ONE,
     .offset = offsetof(struct result_inspected_kernel, full_name), .optional = true},
    {"line", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_inspected_kernel, line),
     .optional = true, .flag_offset = offsetof(struct result_inspected_kernel, has_line)},
    {"registers", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_inspected_kernel, registers), .optional = true,
     .flag_offset = offsetof(struct result_inspected_kernel, has_registers)},
    {"spill_store_bytes", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_inspected_kernel, spill_store_bytes), .optional = true,
     .flag_offset = offsetof(struct result_inspected_kernel, has_spill_store_bytes)},
    {"spill_load_bytes", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_inspected_kernel, spill_load_bytes), .optional = true,
     .flag_offset = offsetof(struct result_inspected_kernel, has_spill_load_bytes)},
    {"stack_bytes", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_inspected_kernel, stack_bytes), .optional = true,
     .flag_offset = offsetof(struct result_inspected_kernel, has_stack_bytes)},
    {"local_memory_line", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_inspected_kernel, local_memory_line), .optional = true,
     .flag_offset = offsetof(struct result_inspected_kernel, has_local_memory_line)},
    {"tensor_cores", FIELD_BOOL, SHAPE_ONE,
     .offset = offsetof(struct result_inspected_kernel, tensor_cores), .optional = true,
     .flag_offset = offsetof(struct result_inspected_kernel, has_tensor_cores)},
    {"launches_others", FIELD_BOOL, SHAPE_ONE,
     .offset = offsetof(struct result_inspected_kernel, launches_others), .optional = true,
     .flag_offset = offsetof(struct result_inspected_kernel, has_launches_others)},
    {"static_shared_bytes", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_inspected_kernel, static_shared_bytes), .optional = true,
     .flag_offset = offsetof(struct result_inspected_kernel, has_static_shared_bytes)},
    {"launches", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_inspected_kernel, launches), .optional = true,
     .flag_offset = offsetof(struct result_inspected_kernel, has_launches)},
    {"time_us", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_inspected_kernel, time_us), .optional = true,
     .flag_offset = offsetof(struct result_inspected_kernel, has_time_us)},
    {"grid", FIELD_INTEGER, SHAPE_DIM3, .offset = offsetof(struct result_inspected_kernel, grid),
     .optional = true, .flag_offset = offsetof(struct result_inspected_kernel, has_grid)},
    {"block", FIELD_INTEGER, SHAPE_DIM3, .offset = offsetof(struct result_inspected_kernel, block),
     .optional = true, .flag_offset = offsetof(struct result_inspected_kernel, has_block)},
    {"cluster", FIELD_INTEGER, SHAPE_DIM3,
     .offset = offsetof(struct result_inspected_kernel, cluster), .optional = true,
     .flag_offset = offsetof(struct result_inspected_kernel, has_cluster)},
    {"dynamic_shared_bytes", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_inspected_kernel, dynamic_shared_bytes), .optional = true,
     .flag_offset = offsetof(struct result_inspected_kernel, has_dynamic_shared_bytes)},
    {"occupancy", FIELD_RECORD, SHAPE_POINTER,
     .offset = offsetof(struct result_inspected_kernel, occupancy), .optional = true,
     .record = &result_occupancy_type},
    {"ptx", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result_inspected_kernel, ptx),
     .optional = true, .record = &result_inspected_code_type},
    {"sass", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result_inspected_kernel, sass),
     .optional = true, .record = &result_inspected_code_type},
};
const struct record_type result_inspected_kernel_type =
    RECORD_TYPE(struct result_inspected_kernel, result_inspected_kernel_fields);

const char *const activity_names[ACTIVITY_COUNT] = {NULL,   "launch", "fill",
                                                    "copy", "upload", "download"};

static const struct field result_span_fields[] = {
    {"kind", FIELD_ENUM, SHAPE_ONE, .offset = offsetof(struct result_span, kind),
     .names = activity_names, .name_count = ACTIVITY_COUNT},
    {"stream", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_span, stream)},
    {"start_us", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_span, start_us)},
    {"duration_us", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_span, duration_us)},
    {"kernel", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_span, kernel),
     .optional = true, .flag_offset = offsetof(struct result_span, has_kernel)},
    {"blocks", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_span, blocks),
     .optional = true, .flag_offset = offsetof(struct result_span, has_blocks)},
    {"bytes", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_span, bytes),
     .optional = true, .flag_offset = offsetof(struct result_span, has_bytes)},
};
const struct record_type result_span_type = RECORD_TYPE(struct result_span, result_span_fields);

static const struct field result_interval_fields[] = {
    {"start_us", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_interval, start_us)},
    {"duration_us", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_interval, duration_us)},
};
const struct record_type result_interval_type =
    RECORD_TYPE(struct result_interval, result_interval_fields);

static const struct field result_timeline_fields[] = {
    {"total_us", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_timeline, total_us)},
    {"spans", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_timeline, spans),
     .record = &result_span_type},
    {"waits", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_timeline, waits),
     .record = &result_interval_type},
    {"left_out", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_timeline, left_out)},
};
const struct record_type result_timeline_type =
    RECORD_TYPE(struct result_timeline, result_timeline_fields);

static const struct field result_peak_rates_fields[] = {
    {"fp64", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_peak_rates, fp64),
     .optional = true, .flag_offset = offsetof(struct result_peak_rates, has_fp64)},
    {"fp32", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_peak_rates, fp32),
     .optional = true, .flag_offset = offsetof(struct result_peak_rates, has_fp32)},
    {"tensor_fp16", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_peak_rates, tensor_fp16), .optional = true,
     .flag_offset = offsetof(struct result_peak_rates, has_tensor_fp16)},
    {"tensor_8bit", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_peak_rates, tensor_8bit), .optional = true,
     .flag_offset = offsetof(struct result_peak_rates, has_tensor_8bit)},
};
const struct record_type result_peak_rates_type =
    RECORD_TYPE(struct result_peak_rates, result_peak_rates_fields);

const char *const roof_names[ROOF_COUNT] = {NULL,   "memory",      "fp64",
                                            "fp32", "tensor_fp16", "tensor_8bit"};

static const struct field result_roofline_fields[] = {
    {"bytes", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_roofline, bytes)},
    {"operations", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_roofline, operations)},
    {"time_us", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_roofline, time_us)},
    {"peak_gb_per_s", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_roofline, peak_gb_per_s)},
    {"peak_tflop_per_s", FIELD_RECORD, SHAPE_ONE,
     .offset = offsetof(struct result_roofline, peak_tflop_per_s),
     .record = &result_peak_rates_type},
    {"arithmetic", FIELD_ENUM, SHAPE_ONE, .offset = offsetof(struct result_roofline, arithmetic),
     .names = roof_names, .name_count = ROOF_COUNT},
    {"limit", FIELD_ENUM, SHAPE_ONE, .offset = offsetof(struct result_roofline, limit),
     .names = roof_names, .name_count = ROOF_COUNT},
    {"limit_us", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_roofline, limit_us)},
    {"share", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_roofline, share)},
};
const struct record_type result_roofline_type =
    RECORD_TYPE(struct result_roofline, result_roofline_fields);

static const struct field result_inspection_fields[] = {
    {"case", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_inspection, case_name)},
    {"architecture", FIELD_TEXT, SHAPE_ONE,
     .offset = offsetof(struct result_inspection, architecture)},
    {"multiprocessors", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_inspection, multiprocessors), .optional = true,
     .flag_offset = offsetof(struct result_inspection, has_multiprocessors)},
    {"kernels", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_inspection, kernels),
     .record = &result_inspected_kernel_type},
    {"timeline", FIELD_RECORD, SHAPE_POINTER,
     .offset = offsetof(struct result_inspection, timeline), .optional = true,
     .record = &result_timeline_type},
    {"roofline", FIELD_RECORD, SHAPE_POINTER,
     .offset = offsetof(struct result_inspection, roofline), .optional = true,
     .record = &result_roofline_type},
    {"missing", FIELD_TEXT, SHAPE_LIST, .offset = offsetof(struct result_inspection, missing)},
};
const struct record_type result_inspection_type =
    RECORD_TYPE(struct result_inspection, result_inspection_fields);

static const struct field result_stall_fields[] = {
    {"reason", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_stall, reason)},
    {"share", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_stall, share)},
    {"text", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_stall, text)},
};
const struct record_type result_stall_type = RECORD_TYPE(struct result_stall, result_stall_fields);

static const struct field result_traffic_fields[] = {
    {"actual", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_traffic, actual)},
    {"ideal", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_traffic, ideal)},
    {"waste", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_traffic, waste)},
};
const struct record_type result_traffic_type =
    RECORD_TYPE(struct result_traffic, result_traffic_fields);

static const struct field result_profiled_line_fields[] = {
    {"line", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_profiled_line, line)},
    {"share", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_profiled_line, share)},
    {"idle_lanes", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_profiled_line, idle_lanes)},
    {"reason", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_profiled_line, reason),
     .optional = true},
    {"text", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_profiled_line, text),
     .optional = true},
    {"sectors", FIELD_RECORD, SHAPE_POINTER,
     .offset = offsetof(struct result_profiled_line, sectors), .optional = true,
     .record = &result_traffic_type},
    {"passes", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result_profiled_line, passes),
     .optional = true, .record = &result_traffic_type},
};
const struct record_type result_profiled_line_type =
    RECORD_TYPE(struct result_profiled_line, result_profiled_line_fields);

static const struct field result_profiled_kernel_fields[] = {
    {"name", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_profiled_kernel, name)},
    {"grid", FIELD_INTEGER, SHAPE_DIM3, .offset = offsetof(struct result_profiled_kernel, grid)},
    {"block", FIELD_INTEGER, SHAPE_DIM3, .offset = offsetof(struct result_profiled_kernel, block)},
    {"time_us", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_profiled_kernel, time_us)},
    {"registers", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_profiled_kernel, registers), .optional = true,
     .flag_offset = offsetof(struct result_profiled_kernel, has_registers)},
    {"multiprocessors", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_profiled_kernel, multiprocessors), .optional = true,
     .flag_offset = offsetof(struct result_profiled_kernel, has_multiprocessors)},
    {"waves", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result_profiled_kernel, waves),
     .optional = true, .flag_offset = offsetof(struct result_profiled_kernel, has_waves)},
    {"achieved_occupancy", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_profiled_kernel, achieved_occupancy), .optional = true,
     .flag_offset = offsetof(struct result_profiled_kernel, has_achieved_occupancy)},
    {"theoretical_occupancy", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_profiled_kernel, theoretical_occupancy), .optional = true,
     .flag_offset = offsetof(struct result_profiled_kernel, has_theoretical_occupancy)},
    {"compute_throughput", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_profiled_kernel, compute_throughput), .optional = true,
     .flag_offset = offsetof(struct result_profiled_kernel, has_compute_throughput)},
    {"memory_throughput", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_profiled_kernel, memory_throughput), .optional = true,
     .flag_offset = offsetof(struct result_profiled_kernel, has_memory_throughput)},
    {"dram_throughput", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_profiled_kernel, dram_throughput), .optional = true,
     .flag_offset = offsetof(struct result_profiled_kernel, has_dram_throughput)},
    {"l1_throughput", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_profiled_kernel, l1_throughput), .optional = true,
     .flag_offset = offsetof(struct result_profiled_kernel, has_l1_throughput)},
    {"dram_gb_per_s", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_profiled_kernel, dram_gb_per_s), .optional = true,
     .flag_offset = offsetof(struct result_profiled_kernel, has_dram_gb_per_s)},
    {"load_efficiency", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_profiled_kernel, load_efficiency), .optional = true,
     .flag_offset = offsetof(struct result_profiled_kernel, has_load_efficiency)},
    {"store_efficiency", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_profiled_kernel, store_efficiency), .optional = true,
     .flag_offset = offsetof(struct result_profiled_kernel, has_store_efficiency)},
    {"l1_hit_rate", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_profiled_kernel, l1_hit_rate), .optional = true,
     .flag_offset = offsetof(struct result_profiled_kernel, has_l1_hit_rate)},
    {"l2_hit_rate", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_profiled_kernel, l2_hit_rate), .optional = true,
     .flag_offset = offsetof(struct result_profiled_kernel, has_l2_hit_rate)},
    {"active_lanes", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_profiled_kernel, active_lanes), .optional = true,
     .flag_offset = offsetof(struct result_profiled_kernel, has_active_lanes)},
    {"stalls", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_profiled_kernel, stalls),
     .record = &result_stall_type},
    {"lines", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_profiled_kernel, lines),
     .record = &result_profiled_line_type},
};
const struct record_type result_profiled_kernel_type =
    RECORD_TYPE(struct result_profiled_kernel, result_profiled_kernel_fields);

static const struct field result_profile_report_fields[] = {
    {"bytes", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_profile_report, bytes)},
    {"submission", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_profile_report, submission), .optional = true,
     .flag_offset = offsetof(struct result_profile_report, has_submission)},
};
const struct record_type result_profile_report_type =
    RECORD_TYPE(struct result_profile_report, result_profile_report_fields);

static const struct field result_profile_fields[] = {
    {"case", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_profile, case_name)},
    {"kernels", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_profile, kernels),
     .record = &result_profiled_kernel_type},
    {"report", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result_profile, report),
     .optional = true, .record = &result_profile_report_type},
    {"incomplete", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_profile, incomplete),
     .optional = true},
};
const struct record_type result_profile_type =
    RECORD_TYPE(struct result_profile, result_profile_fields);

static const struct field result_check_pass_fields[] = {
    {"name", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_check_pass, name)},
    {"cases", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_check_pass, cases)},
    {"findings", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_check_pass, findings)},
    {"last_case", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_check_pass, last_case),
     .optional = true},
    {"incomplete", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_check_pass, incomplete),
     .optional = true},
};
const struct record_type result_check_pass_type =
    RECORD_TYPE(struct result_check_pass, result_check_pass_fields);

const char *const advice_kind_names[ADVICE_COUNT] = {NULL,
                                                     "hazard",
                                                     "race",
                                                     "out_of_bounds",
                                                     "misaligned",
                                                     "fault",
                                                     "uncoalesced",
                                                     "uncoalesced_loads",
                                                     "uncoalesced_stores",
                                                     "bank_conflicts",
                                                     "divergence",
                                                     "too_few_blocks",
                                                     "small_grid",
                                                     "low_occupancy",
                                                     "spills",
                                                     "local_memory",
                                                     "short_launches",
                                                     "transfers",
                                                     "gaps",
                                                     "no_tensor_cores",
                                                     "stall",
                                                     "compute_bound",
                                                     "at_the_roof"};

static const struct field result_finding_fields[] = {
    {"kind", FIELD_ENUM, SHAPE_ONE, .offset = offsetof(struct result_finding, kind),
     .names = advice_kind_names, .name_count = ADVICE_COUNT},
    {"line", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_finding, line)},
    {"other_line", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_finding, other_line),
     .optional = true, .flag_offset = offsetof(struct result_finding, has_other_line)},
    {"thread", FIELD_INTEGER, SHAPE_DIM3, .offset = offsetof(struct result_finding, thread),
     .optional = true, .flag_offset = offsetof(struct result_finding, has_thread)},
    {"block", FIELD_INTEGER, SHAPE_DIM3, .offset = offsetof(struct result_finding, block),
     .optional = true, .flag_offset = offsetof(struct result_finding, has_block)},
    {"other_thread", FIELD_INTEGER, SHAPE_DIM3,
     .offset = offsetof(struct result_finding, other_thread), .optional = true,
     .flag_offset = offsetof(struct result_finding, has_other_thread)},
    {"count", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_finding, count)},
    {"text", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_finding, text)},
};
const struct record_type result_finding_type =
    RECORD_TYPE(struct result_finding, result_finding_fields);

static const struct field result_check_fields[] = {
    {"tools", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_check, tools),
     .record = &result_check_pass_type},
    {"findings", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_check, findings),
     .record = &result_finding_type},
};
const struct record_type result_check_type = RECORD_TYPE(struct result_check, result_check_fields);

static const struct field result_verified_solution_fields[] = {
    {"name", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_verified_solution, name)},
    {"verdict", FIELD_ENUM, SHAPE_ONE, .offset = offsetof(struct result_verified_solution, verdict),
     .names = verdict_names, .name_count = VERDICT_COUNT},
    {"tolerance_used", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_verified_solution, tolerance_used), .optional = true,
     .flag_offset = offsetof(struct result_verified_solution, has_tolerance_used)},
    {"time_us", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_verified_solution, time_us), .optional = true,
     .flag_offset = offsetof(struct result_verified_solution, has_time_us)},
};
const struct record_type result_verified_solution_type =
    RECORD_TYPE(struct result_verified_solution, result_verified_solution_fields);

static const struct field result_example_answer_fields[] = {
    {"example", FIELD_INTEGER, SHAPE_ONE,
     .offset = offsetof(struct result_example_answer, example)},
    {"case_name", FIELD_TEXT, SHAPE_ONE,
     .offset = offsetof(struct result_example_answer, case_name)},
    {"outputs", FIELD_JSON, SHAPE_ONE, .offset = offsetof(struct result_example_answer, outputs)},
};
const struct record_type result_example_answer_type =
    RECORD_TYPE(struct result_example_answer, result_example_answer_fields);

static const struct field result_saved_case_fields[] = {
    {"name", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_saved_case, name)},
    {"passed", FIELD_BOOL, SHAPE_ONE, .offset = offsetof(struct result_saved_case, passed)},
    {"tolerance_used", FIELD_NUMBER, SHAPE_ONE,
     .offset = offsetof(struct result_saved_case, tolerance_used), .optional = true,
     .flag_offset = offsetof(struct result_saved_case, has_tolerance_used)},
};
const struct record_type result_saved_case_type =
    RECORD_TYPE(struct result_saved_case, result_saved_case_fields);

static const struct field result_survivor_fields[] = {
    {"line", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_survivor, line)},
    {"before", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_survivor, before)},
    {"after", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_survivor, after)},
};
const struct record_type result_survivor_type =
    RECORD_TYPE(struct result_survivor, result_survivor_fields);

static const struct field result_mutants_fields[] = {
    {"solution", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_mutants, solution)},
    {"possible", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_mutants, possible)},
    {"judged", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_mutants, judged)},
    {"survivors", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_mutants, survivors),
     .record = &result_survivor_type},
    {"error", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result_mutants, error),
     .optional = true},
};
const struct record_type result_mutants_type =
    RECORD_TYPE(struct result_mutants, result_mutants_fields);

static const struct field result_verification_fields[] = {
    {"passed", FIELD_BOOL, SHAPE_ONE, .offset = offsetof(struct result_verification, passed)},
    {"findings", FIELD_TEXT, SHAPE_LIST, .offset = offsetof(struct result_verification, findings)},
    {"solutions", FIELD_RECORD, SHAPE_LIST,
     .offset = offsetof(struct result_verification, solutions),
     .record = &result_verified_solution_type},
    {"answers", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result_verification, answers),
     .optional = true, .flag_offset = offsetof(struct result_verification, has_answers),
     .record = &result_example_answer_type},
    {"saved_cases", FIELD_RECORD, SHAPE_LIST,
     .offset = offsetof(struct result_verification, saved_cases), .optional = true,
     .flag_offset = offsetof(struct result_verification, has_saved_cases),
     .record = &result_saved_case_type},
    {"mutants", FIELD_RECORD, SHAPE_POINTER,
     .offset = offsetof(struct result_verification, mutants), .optional = true,
     .record = &result_mutants_type},
};
const struct record_type result_verification_type =
    RECORD_TYPE(struct result_verification, result_verification_fields);

static const struct field advice_fields[] = {
    {"kind", FIELD_ENUM, SHAPE_ONE, .offset = offsetof(struct advice, kind),
     .names = advice_kind_names, .name_count = ADVICE_COUNT},
    {"line", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct advice, line)},
    {"text", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct advice, text)},
};
const struct record_type advice_type = RECORD_TYPE(struct advice, advice_fields);

static const struct field result_stages_fields[] = {
    {"compile", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_stages, compile),
     .optional = true, .flag_offset = offsetof(struct result_stages, has_compile)},
    {"wait", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_stages, wait),
     .optional = true, .flag_offset = offsetof(struct result_stages, has_wait)},
    {"start", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_stages, start),
     .optional = true, .flag_offset = offsetof(struct result_stages, has_start)},
    {"check", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_stages, check),
     .optional = true, .flag_offset = offsetof(struct result_stages, has_check)},
    {"time", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_stages, time),
     .optional = true, .flag_offset = offsetof(struct result_stages, has_time)},
    {"cost", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_stages, cost),
     .optional = true, .flag_offset = offsetof(struct result_stages, has_cost)},
    {"tool", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_stages, tool),
     .optional = true, .flag_offset = offsetof(struct result_stages, has_tool)},
    {"read", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_stages, read),
     .optional = true, .flag_offset = offsetof(struct result_stages, has_read)},
    {"total", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_stages, total),
     .optional = true, .flag_offset = offsetof(struct result_stages, has_total)},
};
const struct record_type result_stages_type =
    RECORD_TYPE(struct result_stages, result_stages_fields);

static const struct field result_own_time_fields[] = {
    {"calls", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_own_time, calls)},
    {"host_code", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result_own_time, host_code)},
};
const struct record_type result_own_time_type =
    RECORD_TYPE(struct result_own_time, result_own_time_fields);

static const struct field result_fields[] = {
    {"verdict", FIELD_ENUM, SHAPE_ONE, .offset = offsetof(struct result, verdict),
     .is_public = true, .names = verdict_names, .name_count = VERDICT_COUNT},
    {"message", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result, message),
     .optional = true},
    {"host_busy", FIELD_BOOL, SHAPE_ONE, .offset = offsetof(struct result, host_busy),
     .optional = true, .flag_offset = offsetof(struct result, has_host_busy)},
    {"reference_failed", FIELD_BOOL, SHAPE_ONE, .offset = offsetof(struct result, reference_failed),
     .optional = true, .flag_offset = offsetof(struct result, has_reference_failed)},
    {"backend", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result, backend), .optional = true,
     .is_public = true},
    {"device", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result, device), .optional = true,
     .is_public = true},
    {"toolchain", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result, toolchain),
     .optional = true, .is_public = true},
    {"problem", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result, problem), .optional = true,
     .is_public = true},
    {"problem_version", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result, problem_version),
     .optional = true, .is_public = true},
    {"ranked", FIELD_BOOL, SHAPE_ONE, .offset = offsetof(struct result, ranked), .optional = true,
     .flag_offset = offsetof(struct result, has_ranked), .is_public = true},
    {"time_us", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result, time_us),
     .optional = true, .flag_offset = offsetof(struct result, has_time_us), .is_public = true},
    {"timings", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result, timings),
     .optional = true, .flag_offset = offsetof(struct result, has_timings), .is_public = true,
     .record = &result_timing_type},
    {"gpu", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result, gpu), .optional = true,
     .is_public = true, .record = &result_gpu_type},
    {"cost", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result, cost), .optional = true,
     .is_public = true, .record = &result_cost_type},
    {"comparison", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result, comparison),
     .optional = true, .record = &result_comparison_type},
    {"baseline", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result, baseline),
     .optional = true, .record = &result_library_type},
    {"cases", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result, cases),
     .optional = true, .record = &result_cases_type},
    {"tolerance_used", FIELD_NUMBER, SHAPE_ONE, .offset = offsetof(struct result, tolerance_used),
     .optional = true, .flag_offset = offsetof(struct result, has_tolerance_used)},
    {"failure", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result, failure),
     .optional = true, .record = &result_failure_type},
    {"cause", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result, cause),
     .optional = true, .record = &result_cause_type},
    {"warning", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result, warning),
     .optional = true, .record = &result_cause_type},
    {"outputs", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result, outputs),
     .optional = true, .record = &result_outputs_type},
    {"seed", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result, seed), .optional = true,
     .flag_offset = offsetof(struct result, has_seed)},
    {"diagnostics", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result, diagnostics),
     .optional = true, .flag_offset = offsetof(struct result, has_diagnostics),
     .record = &result_diagnostic_type},
    {"compiler_options", FIELD_TEXT, SHAPE_LIST,
     .offset = offsetof(struct result, compiler_options), .optional = true,
     .flag_offset = offsetof(struct result, has_compiler_options), .is_public = true},
    {"compiler_output", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result, compiler_output),
     .optional = true},
    {"stdout", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result, output), .optional = true},
    {"exit_code", FIELD_INTEGER, SHAPE_ONE, .offset = offsetof(struct result, exit_code),
     .optional = true, .flag_offset = offsetof(struct result, has_exit_code)},
    {"analysis", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result, analysis),
     .optional = true, .record = &result_analysis_type},
    {"inspection", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result, inspection),
     .optional = true, .record = &result_inspection_type},
    {"profile", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result, profile),
     .optional = true, .record = &result_profile_type},
    {"check", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result, check),
     .optional = true, .record = &result_check_type},
    {"verification", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result, verification),
     .optional = true, .record = &result_verification_type},
    {"advice", FIELD_RECORD, SHAPE_LIST, .offset = offsetof(struct result, advice),
     .optional = true, .flag_offset = offsetof(struct result, has_advice), .record = &advice_type},
    {"attachment", FIELD_TEXT, SHAPE_ONE, .offset = offsetof(struct result, attachment),
     .optional = true},
    {"notes", FIELD_TEXT, SHAPE_LIST, .offset = offsetof(struct result, notes), .optional = true,
     .flag_offset = offsetof(struct result, has_notes)},
    {"stages_ms", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result, stages_ms),
     .optional = true, .record = &result_stages_type},
    {"own_ms", FIELD_RECORD, SHAPE_POINTER, .offset = offsetof(struct result, own_ms),
     .optional = true, .record = &result_own_time_type},
};
const struct record_type result_type = RECORD_TYPE(struct result, result_fields);
