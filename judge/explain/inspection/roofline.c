#include "judge/explain/inspection/roofline.h"

#include <string.h>

#include "judge/slots/result.h"

#define DIGITS 4
// A solution that seems to pass a peak by this much does fewer operations than the formula counts.
#define BEYOND_BELIEF 1.05

static const char *const names[PEAK_COUNT] = {"memory", "fp64", "fp32", "tensor_fp16",
                                              "tensor_8bit"};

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

cJSON *roofline_describe(const struct problem *problem, struct achievement achieved,
                         const struct peaks *peaks)
{
    cJSON *roofline = cJSON_CreateObject();
    cJSON_AddNumberToObject(roofline, "bytes", achieved.bytes);
    cJSON_AddNumberToObject(roofline, "operations", achieved.operations);
    cJSON_AddNumberToObject(roofline, "time_us", achieved.time_us);
    json_add_rounded(roofline, "peak_gb_per_s", peaks->per_s[PEAK_MEMORY] / 1e9, DIGITS);
    cJSON *rates = cJSON_AddObjectToObject(roofline, "peak_tflop_per_s");
    for (int peak = PEAK_MEMORY + 1; peak < PEAK_COUNT; peak++) {
        if (peaks->per_s[peak] > 0) {
            json_add_rounded(rates, names[peak], peaks->per_s[peak] / 1e12, DIGITS);
        }
    }
    enum peak arithmetic = arithmetic_of(problem, achieved.on_tensor_cores, peaks);
    double memory_us = achieved.bytes / peaks->per_s[PEAK_MEMORY] * 1e6;
    double arithmetic_us = achieved.operations / peaks->per_s[arithmetic] * 1e6;
    // Some formulas count a plain method's operations, such as a sorting network's.
    bool computes = arithmetic_us > memory_us && arithmetic_us < BEYOND_BELIEF * achieved.time_us &&
                    is_about_arithmetic(problem);
    double limit_us = computes ? arithmetic_us : memory_us;
    cJSON_AddStringToObject(roofline, "arithmetic", names[arithmetic]);
    cJSON_AddStringToObject(roofline, "limit", names[computes ? arithmetic : PEAK_MEMORY]);
    json_add_rounded(roofline, "limit_us", limit_us, DIGITS);
    json_add_rounded(roofline, "share", limit_us / achieved.time_us, 3);
    return roofline;
}
