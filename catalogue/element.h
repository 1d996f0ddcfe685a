// The types that an argument may have. Shared with device code, so it holds only the list.
#pragma once

enum element_type {
    ELEMENT_FLOAT,
    ELEMENT_DOUBLE,
    ELEMENT_HALF,
    ELEMENT_BFLOAT16,
    ELEMENT_FP8_E4M3,
    ELEMENT_FP8_E5M2,
    ELEMENT_INT8,
    ELEMENT_UINT8,
    ELEMENT_INT32,
    ELEMENT_UINT32,
    ELEMENT_INT64, // values stay within 2^53
    ELEMENT_TYPE_COUNT,
};
