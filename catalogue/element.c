#include <float.h>
#include <math.h>

#include "catalogue/problem.h"

const struct element_info *element_describe(enum element_type type)
{
    static const struct element_info types[ELEMENT_TYPE_COUNT] = {
        [ELEMENT_FLOAT] = {"float", NULL, 4, false, -FLT_MAX, FLT_MAX, 1e-37, FLT_EPSILON},
        [ELEMENT_DOUBLE] = {"double", NULL, 8, false, -DBL_MAX, DBL_MAX, 1e-300, DBL_EPSILON},
        [ELEMENT_HALF] = {"half", "cuda_fp16.h", 2, false, -65504, 65504, 0x1p-23, 0x1p-10},
        [ELEMENT_BFLOAT16] = {"__nv_bfloat16", "cuda_bf16.h", 2, false, -0x1.fep127, 0x1.fep127,
                              1e-37, 0x1p-7},
        [ELEMENT_FP8_E4M3] = {"__nv_fp8_e4m3", "cuda_fp8.h", 1, false, -448, 448, 0x1p-8, 0x1p-3},
        [ELEMENT_FP8_E5M2] = {"__nv_fp8_e5m2", "cuda_fp8.h", 1, false, -57344, 57344, 0x1p-15,
                              0x1p-2},
        [ELEMENT_INT8] = {"int8_t", "stdint.h", 1, true, INT8_MIN, INT8_MAX, 0},
        [ELEMENT_UINT8] = {"uint8_t", "stdint.h", 1, true, 0, UINT8_MAX, 0},
        [ELEMENT_INT32] = {"int", NULL, 4, true, INT32_MIN, INT32_MAX, 0},
        [ELEMENT_UINT32] = {"unsigned int", NULL, 4, true, 0, UINT32_MAX, 0},
        [ELEMENT_INT64] = {"int64_t", "stdint.h", 8, true, -0x1p53, 0x1p53, 0},
    };
    BUG_UNLESS(type < ELEMENT_TYPE_COUNT);
    return &types[type];
}

bool element_holds(const struct element_info *type, double value)
{
    bool fits = value >= type->least && value <= type->most;
    return type->integer ? fits && value == floor(value) : fits || isinf(value);
}
