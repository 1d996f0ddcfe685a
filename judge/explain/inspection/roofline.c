#include "judge/explain/inspection/roofline.h"

#include <string.h>

#define DIGITS 4
// A solution that seems to pass a peak by this much does fewer operations than the formula counts.
#define BEYOND_BELIEF 1.05

static const enum roof roofs[PEAK_COUNT] = {[PEAK_MEMORY] = ROOF_MEMORY,
                                            [PEAK_FP64] = ROOF_FP64,
                                            [PEAK_FP32] = ROOF_FP32,
                                            [PEAK_TENSOR_FP16] = ROOF_TENSOR_FP16,
                                            [PEAK_TENSOR_8BIT] = ROOF_TENSOR_8BIT};

static bool has_tag(const struct problem *problem, const char *wanted)
{
    AUTO_JSON cJSON *summary = problem_summary_json(problem);
    const cJSON *tag = NULL;
    cJSON_ArrayForEach (tag, json_member(summary, "tags")) {
        if (strcmp(tag->valuestring, wanted) == 0) {
            return true;
        }
    }
    return false;
}

// The units that the problem's work belongs on, by the types of the arrays that it reads.
static enum peak arithmetic_of(const struct problem *problem, bool on_tensor_cores,
                               const struct peaks *peaks)
{
    size_t widest = 0;
    size_t first = 0;
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        if (argument_is_read(argument)) {
            size_t bytes = element_describe(argument->type)->bytes;
            widest = bytes > widest ? bytes : widest;
            first = first ?: bytes;
        }
    }
    enum peak tensor = first == 1 ? PEAK_TENSOR_8BIT : PEAK_TENSOR_FP16;
    if (widest == sizeof(double)) {
        return PEAK_FP64;
    }
    return (on_tensor_cores || has_tag(problem, "tensor-cores")) && peaks->per_s[tensor] > 0
               ? tensor
               : PEAK_FP32;
}

// A search of a graph, say, counts its steps as operations, and no unit's peak bounds those.
static bool is_about_arithmetic(const struct problem *problem)
{
    bool real = false;
    for (size_t i = 0; i < problem->argument_count; i++) {
        real |= !element_describe(problem->arguments[i].type)->integer;
    }
    return !has_tag(problem, "memory-bound") && (real || has_tag(problem, "compute-bound"));
}

static double tflop_per_s(const struct peaks *peaks, enum peak peak)
{
    return round_to_digits(peaks->per_s[peak] / 1e12, DIGITS);
}

struct result_roofline roofline_describe(const struct problem *problem, struct achievement achieved,
                                         const struct peaks *peaks)
{
    enum peak arithmetic = arithmetic_of(problem, achieved.on_tensor_cores, peaks);
    double memory_us = achieved.bytes / peaks->per_s[PEAK_MEMORY] * 1e6;
    double arithmetic_us = achieved.operations / peaks->per_s[arithmetic] * 1e6;
    // Some formulas count a plain method's operations, such as a sorting network's.
    bool computes = arithmetic_us > memory_us && arithmetic_us < BEYOND_BELIEF * achieved.time_us &&
                    is_about_arithmetic(problem);
    double limit_us = computes ? arithmetic_us : memory_us;
    return (struct result_roofline){
        .bytes = achieved.bytes,
        .operations = achieved.operations,
        .time_us = achieved.time_us,
        .peak_gb_per_s = round_to_digits(peaks->per_s[PEAK_MEMORY] / 1e9, DIGITS),
        .peak_tflop_per_s = {.fp64 = tflop_per_s(peaks, PEAK_FP64),
                             .fp32 = tflop_per_s(peaks, PEAK_FP32),
                             .tensor_fp16 = tflop_per_s(peaks, PEAK_TENSOR_FP16),
                             .tensor_8bit = tflop_per_s(peaks, PEAK_TENSOR_8BIT)},
        .arithmetic = roofs[arithmetic],
        .limit = roofs[computes ? arithmetic : PEAK_MEMORY],
        .limit_us = round_to_digits(limit_us, DIGITS),
        .share = round_to_digits(limit_us / achieved.time_us, 3),
    };
}
