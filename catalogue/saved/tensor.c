#include "catalogue/saved/tensor.h"

#include <inttypes.h>
#include <math.h>

const struct number_format format_f64 = {NUMBER_FLOAT, 8, 52, false};
const struct number_format format_f32 = {NUMBER_FLOAT, 4, 23, false};
const struct number_format format_f16 = {NUMBER_FLOAT, 2, 10, false};
const struct number_format format_bf16 = {NUMBER_FLOAT, 2, 7, false};
const struct number_format format_e4m3 = {NUMBER_FLOAT, 1, 3, true};
const struct number_format format_e5m2 = {NUMBER_FLOAT, 1, 2, false};

static int exponent_bits(const struct number_format *format)
{
    return 8 * (int)format->bytes - 1 - format->mantissa_bits;
}

static int exponent_bias(const struct number_format *format)
{
    return (1 << (exponent_bits(format) - 1)) - 1;
}

bool format_is_exact(const struct number_format *format, double value)
{
    if (value == 0 || isinf(value)) {
        return true;
    }
    int exponent = (int)fmax(logb(value), 1 - exponent_bias(format));
    double steps = ldexp(value, format->mantissa_bits - exponent);
    return steps == floor(steps);
}

static double decode_float(const struct number_format *format, uint64_t bits)
{
    uint64_t one = 1ULL << format->mantissa_bits;
    uint64_t mantissa = bits & (one - 1);
    int greatest = (1 << exponent_bits(format)) - 1;
    int exponent = (int)(bits >> format->mantissa_bits) & greatest;
    double sign = bits >> (8 * format->bytes - 1) ? -1 : 1;
    if (exponent == greatest && (!format->no_infinity || mantissa == one - 1)) {
        return mantissa ? NAN : sign * INFINITY;
    }
    return sign * ldexp((double)(exponent ? one + mantissa : mantissa),
                        (exponent ?: 1) - exponent_bias(format) - format->mantissa_bits);
}

bool tensor_add_dimension(struct tensor *tensor, double length, struct error *err)
{
    if (tensor->dimensions == TENSOR_MAX_DIMENSIONS) {
        return error_set(err, ERROR_INVALID, "it has more than %d dimensions",
                         TENSOR_MAX_DIMENSIONS);
    }
    if (!(length >= 0 && length == floor(length))) {
        return error_set(err, ERROR_INVALID, "its shape is not a list of whole numbers");
    }
    tensor->shape[tensor->dimensions++] = (uint64_t)fmin(length, TENSOR_MAX_ELEMENTS + 1);
    return true;
}

bool tensor_set_data(struct tensor *tensor, const void *data, size_t bytes, struct error *err)
{
    tensor->elements = 1;
    for (size_t i = 0; i < tensor->dimensions; i++) {
        tensor->elements *= tensor->shape[i];
        if (tensor->elements > TENSOR_MAX_ELEMENTS) {
            return error_set(err, ERROR_INVALID, "it has more than %d elements",
                             TENSOR_MAX_ELEMENTS);
        }
    }
    tensor->data = data;
    uint64_t needed = tensor->elements * tensor->format.bytes;
    return bytes == needed ||
           error_set(err, ERROR_INVALID, "its shape needs %" PRIu64 " bytes, but it has %zu",
                     needed, bytes);
}

static uint64_t column_major_place(const struct tensor *tensor, uint64_t index)
{
    uint64_t place = 0;
    for (size_t i = tensor->dimensions; i-- > 0; index /= tensor->shape[i]) {
        place = place * tensor->shape[i] + index % tensor->shape[i];
    }
    return place;
}

double tensor_value(const struct tensor *tensor, uint64_t index)
{
    BUG_UNLESS(index < tensor->elements && tensor->format.bytes > 0);
    const struct number_format *format = &tensor->format;
    uint64_t place = tensor->column_major ? column_major_place(tensor, index) : index;
    const unsigned char *bytes = tensor->data + place * format->bytes;
    unsigned char top = bytes[tensor->big_endian ? 0 : format->bytes - 1];
    bool negative = format->kind == NUMBER_SIGNED && top >= 0x80;
    uint64_t bits = negative ? UINT64_MAX : 0;
    for (size_t i = 0; i < format->bytes; i++) {
        bits = bits << 8 | bytes[tensor->big_endian ? i : format->bytes - 1 - i];
    }
    return format->kind == NUMBER_FLOAT ? decode_float(format, bits)
           : negative                   ? (double)(int64_t)bits
                                        : (double)bits;
}
