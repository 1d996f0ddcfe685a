// An array in a file that NumPy or PyTorch wrote. It points into the file's bytes.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#define TENSOR_MAX_DIMENSIONS 8
#define TENSOR_MAX_ELEMENTS (1 << 24)

enum number_kind {
    NUMBER_FLOAT,
    NUMBER_SIGNED,
    NUMBER_UNSIGNED,
    NUMBER_OPAQUE, // NumPy's "void", as which it saves bfloat16 and the 8-bit floats
};

struct number_format {
    enum number_kind kind;
    size_t bytes;
    int mantissa_bits; // of a float
    bool no_infinity;  // the greatest exponent holds numbers, and one NaN
};

extern const struct number_format format_f64, format_f32, format_f16, format_bf16, format_e4m3,
    format_e5m2;

// Whether a float of that format has every significant bit of the value. Its range is not checked.
bool format_is_exact(const struct number_format *format, double value);

struct tensor {
    struct number_format format;
    uint64_t shape[TENSOR_MAX_DIMENSIONS];
    size_t dimensions;
    uint64_t elements;
    bool big_endian;
    bool column_major;
    const unsigned char *data;
};

// For the parsers, in this order. They fail with ERROR_INVALID.
MUST_USE bool tensor_add_dimension(struct tensor *tensor, double length, struct error *err);
MUST_USE bool tensor_set_data(struct tensor *tensor, const void *data, size_t bytes,
                              struct error *err);

// The element at that row-major index. Opaque bits are read as an unsigned integer.
double tensor_value(const struct tensor *tensor, uint64_t index);
