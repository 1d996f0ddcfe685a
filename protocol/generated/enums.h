// Written by scripts/generate from api/. Change it there.
#pragma once

enum verdict {
    VERDICT_ACCEPTED,
    VERDICT_WRONG_ANSWER,
    VERDICT_COMPILE_ERROR,
    VERDICT_RUNTIME_ERROR,
    VERDICT_TIME_LIMIT,
    VERDICT_MEMORY_LIMIT,
    VERDICT_OUTPUT_LIMIT,
    VERDICT_CANCELLED,
    VERDICT_UNSUPPORTED,
    VERDICT_JUDGE_ERROR,
    VERDICT_COUNT,
};
extern const char *const verdict_names[VERDICT_COUNT];

enum cause_kind {
    CAUSE_NONE,
    CAUSE_RACE,
    CAUSE_DIVERGENT_BARRIER,
    CAUSE_MISSING_WAIT,
    CAUSE_UNSET_MEMORY,
    CAUSE_OUT_OF_BOUNDS,
    CAUSE_MISALIGNED,
    CAUSE_DEADLOCK,
    CAUSE_LONG_LOOP,
    CAUSE_FAULT,
    CAUSE_INPUT_CHANGED,
    CAUSE_NOT_WRITTEN,
    CAUSE_NOT_READ,
    CAUSE_PRECISION,
    CAUSE_NOT_FINITE,
    CAUSE_WRONG_VALUE,
    CAUSE_UNKNOWN,
    CAUSE_COUNT,
};
extern const char *const cause_kind_names[CAUSE_COUNT];

enum severity {
    SEVERITY_NONE,
    SEVERITY_ERROR,
    SEVERITY_WARNING,
    SEVERITY_COUNT,
};
extern const char *const severity_names[SEVERITY_COUNT];

enum resource {
    RESOURCE_NONE,
    RESOURCE_WARPS,
    RESOURCE_BLOCKS,
    RESOURCE_REGISTERS,
    RESOURCE_SHARED_MEMORY,
    RESOURCE_BARRIERS,
    RESOURCE_COUNT,
};
extern const char *const resource_names[RESOURCE_COUNT];

enum activity {
    ACTIVITY_NONE,
    ACTIVITY_LAUNCH,
    ACTIVITY_FILL,
    ACTIVITY_COPY,
    ACTIVITY_UPLOAD,
    ACTIVITY_DOWNLOAD,
    ACTIVITY_COUNT,
};
extern const char *const activity_names[ACTIVITY_COUNT];

enum roof {
    ROOF_NONE,
    ROOF_MEMORY,
    ROOF_FP64,
    ROOF_FP32,
    ROOF_TENSOR_FP16,
    ROOF_TENSOR_8BIT,
    ROOF_COUNT,
};
extern const char *const roof_names[ROOF_COUNT];

// A profile says uncoalesced where an analysis tells loads from stores, and small_grid where an
// inspection says too_few_blocks.
enum advice_kind {
    ADVICE_NONE,
    ADVICE_HAZARD,
    ADVICE_RACE,
    ADVICE_OUT_OF_BOUNDS,
    ADVICE_MISALIGNED,
    ADVICE_FAULT,
    ADVICE_UNCOALESCED,
    ADVICE_UNCOALESCED_LOADS,
    ADVICE_UNCOALESCED_STORES,
    ADVICE_BANK_CONFLICTS,
    ADVICE_DIVERGENCE,
    ADVICE_TOO_FEW_BLOCKS,
    ADVICE_SMALL_GRID,
    ADVICE_LOW_OCCUPANCY,
    ADVICE_SPILLS,
    ADVICE_LOCAL_MEMORY,
    ADVICE_SHORT_LAUNCHES,
    ADVICE_TRANSFERS,
    ADVICE_GAPS,
    ADVICE_NO_TENSOR_CORES,
    ADVICE_STALL,
    ADVICE_COMPUTE_BOUND,
    ADVICE_AT_THE_ROOF,
    ADVICE_COUNT,
};
extern const char *const advice_kind_names[ADVICE_COUNT];
