// The judge's own kernels: making inputs, comparing outputs and clearing L2. They are compiled for
// the device in use when a judge first starts, and run unchanged on the emulator.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "kernels.h"

#define EACH(i, count)                                                                             \
    for (uint64_t i = blockIdx.x * uint64_t(blockDim.x) + threadIdx.x; i < (count);                \
         i += uint64_t(gridDim.x) * blockDim.x)

constexpr unsigned poison_word = 0xFFF5FFF5;
constexpr int random_spikes = 6;

template <class T> __device__ T &at(const array &array, uint64_t i)
{
    return reinterpret_cast<T *>(array.address)[i];
}

__device__ bool is_integer(const array &array)
{
    return array.type >= ELEMENT_INT8;
}

__device__ double load(const array &array, uint64_t i)
{
    if (array.type == ELEMENT_FLOAT) {
        return at<float>(array, i);
    }
    switch (array.type) {
    case ELEMENT_DOUBLE:
        return at<double>(array, i);
    case ELEMENT_HALF:
        return float(at<__half>(array, i));
    case ELEMENT_BFLOAT16:
        return float(at<__nv_bfloat16>(array, i));
    case ELEMENT_FP8_E4M3:
        return float(at<__nv_fp8_e4m3>(array, i));
    case ELEMENT_FP8_E5M2:
        return float(at<__nv_fp8_e5m2>(array, i));
    case ELEMENT_INT8:
        return at<int8_t>(array, i);
    case ELEMENT_UINT8:
        return at<uint8_t>(array, i);
    case ELEMENT_INT32:
        return at<int32_t>(array, i);
    case ELEMENT_UINT32:
        return at<uint32_t>(array, i);
    default:
        return at<int64_t>(array, i);
    }
}

__device__ void store(const array &array, uint64_t i, double value)
{
    if (array.type == ELEMENT_FLOAT) {
        at<float>(array, i) = float(value);
        return;
    }
    switch (array.type) {
    case ELEMENT_DOUBLE:
        at<double>(array, i) = value;
        break;
    case ELEMENT_HALF:
        at<__half>(array, i) = __half(float(value));
        break;
    case ELEMENT_BFLOAT16:
        at<__nv_bfloat16>(array, i) = __nv_bfloat16(float(value));
        break;
    case ELEMENT_FP8_E4M3:
        at<__nv_fp8_e4m3>(array, i) = __nv_fp8_e4m3(float(value));
        break;
    case ELEMENT_FP8_E5M2:
        // The conversion saturates, and would turn an infinity into the largest number.
        at<__nv_fp8_e5m2>(array, i) = __nv_fp8_e5m2(float(value));
        at<uint8_t>(array, i) += isinf(value);
        break;
    case ELEMENT_INT8:
    case ELEMENT_UINT8:
        at<uint8_t>(array, i) = uint8_t(__double2ll_rn(value));
        break;
    case ELEMENT_INT32:
    case ELEMENT_UINT32:
        at<uint32_t>(array, i) = uint32_t(__double2ll_rn(value));
        break;
    default:
        at<int64_t>(array, i) = __double2ll_rn(value);
    }
}

__device__ bool is_poison(const compare_task &task, uint64_t i)
{
    const array &array = task.given;
    switch (array.type) {
    case ELEMENT_FP8_E4M3:
    case ELEMENT_FP8_E5M2:
    case ELEMENT_INT8:
    case ELEMENT_UINT8:
        return at<uint8_t>(array, i) == uint8_t(task.poison >> i % 4 * 8);
    case ELEMENT_HALF:
    case ELEMENT_BFLOAT16:
        return at<uint16_t>(array, i) == uint16_t(task.poison);
    case ELEMENT_DOUBLE:
    case ELEMENT_INT64:
        return at<uint32_t>(array, 2 * i + 1) == task.poison;
    default:
        return at<uint32_t>(array, i) == task.poison;
    }
}

// SplitMix64's output at position `i`.
__device__ uint64_t random_bits(uint64_t seed, uint64_t i)
{
    uint64_t bits = seed + i * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

__device__ double random_unit(uint64_t seed, uint64_t i)
{
    return double(random_bits(seed, i) >> 11) * 0x1p-53;
}

extern "C" __global__ void generate(generate_task task)
{
    bool whole = is_integer(task.array);
    double width = task.high - task.low + whole;
    EACH (i, task.array.elements) {
        double value = task.low + width * random_unit(task.seed, i);
        store(task.array, i, whole ? floor(value) : value);
    }
}

// One thread, after `generate`. A short array gets fewer, so that it is not all spikes.
extern "C" __global__ void plant_spikes(generate_task task)
{
    uint64_t count = task.array.elements;
    uint64_t seed = ~task.seed;
    for (uint64_t k = 0; k < 2 + min(count / 16, uint64_t(random_spikes)); k++) {
        uint64_t place = k == 0 ? 0 : k == 1 ? count - 1 : random_bits(seed, 3 * k) % count;
        double size = task.spike * (0.5 + 0.5 * random_unit(seed, 3 * k + 1));
        bool negative = task.low < 0 && random_bits(seed, 3 * k + 2) & 1;
        size = is_integer(task.array) ? floor(size) : size;
        store(task.array, place, negative ? -size : size);
    }
}

extern "C" __global__ void convert(array to, const double *from)
{
    EACH (i, to.elements) {
        store(to, i, from[i]);
    }
}

extern "C" __global__ void widen(array from, double *to)
{
    EACH (i, from.elements) {
        to[i] = load(from, i);
    }
}

__device__ expected expected_at(const compare_task &task, uint64_t i)
{
    return reinterpret_cast<const expected *>(task.expected)[i];
}

__device__ double allowed_error(const compare_task &task, expected right)
{
    return task.tolerance * right.magnitude + task.floor;
}

__device__ unsigned map_cell(const compare_task &task, uint64_t i)
{
    uint64_t rows = (task.given.elements + task.row_elements - 1) / task.row_elements;
    return i / task.row_elements * task.map_rows / rows * task.map_columns +
           i % task.row_elements * task.map_columns / task.row_elements;
}

// An 8-bit float's rounding fills most of a useful tolerance, and no solution can avoid it.
__device__ double unavoidable_error(const array &array, double value)
{
    switch (array.type) {
    case ELEMENT_FP8_E4M3:
        return fabs(float(__nv_fp8_e4m3(float(value))) - value);
    case ELEMENT_FP8_E5M2:
        return fabs(float(__nv_fp8_e5m2(float(value))) - value);
    default:
        return 0;
    }
}

extern "C" __global__ void compare(compare_task task, comparison *result)
{
    unsigned long long wrong = 0, untouched = 0, first_wrong = 0;
    float used = 0;
    EACH (i, task.given.elements) {
        expected right = expected_at(task, i);
        double got = load(task.given, i);
        if (got == right.value || isinf(right.magnitude) && isfinite(right.value)) {
            continue;
        }
        // Written so that a NaN anywhere fails.
        double error = fabs(got - right.value), allowed = allowed_error(task, right);
        if (error <= allowed && isfinite(error)) {
            double rounding = unavoidable_error(task.given, right.value);
            used = fmaxf(used, float((error - rounding) / (allowed - rounding)));
            continue;
        }
        wrong++;
        untouched += is_poison(task, i);
        first_wrong = max(first_wrong, ~(unsigned long long)i);
        atomicAdd(&result->map[map_cell(task, i)], 1);
    }
    if (wrong) {
        atomicAdd(&result->wrong, wrong);
        atomicAdd(&result->untouched, untouched);
        atomicMax(&result->first_wrong, first_wrong);
    }
    // Floats that are not negative order as their bits do.
    if (!is_integer(task.given) && used > *(volatile float *)&result->tolerance_used) {
        atomicMax((int *)&result->tolerance_used, __float_as_int(used));
    }
}

// One thread, after `compare`.
extern "C" __global__ void sample_first_wrong(compare_task task, comparison *result)
{
    if (result->wrong) {
        expected right = expected_at(task, ~result->first_wrong);
        result->got = load(task.given, ~result->first_wrong);
        result->got_poison = is_poison(task, ~result->first_wrong);
        result->expected = right.value;
        result->allowed = isfinite(right.value) ? allowed_error(task, right) : 0;
    }
}

// Leaves the complement of the offset of the first byte that differs, so that zero means none.
extern "C" __global__ void find_change(change_task task, unsigned long long *first)
{
    EACH (piece, (task.bytes + sizeof(uint4) - 1) / sizeof(uint4)) {
        uint64_t start = piece * sizeof(uint4), end = min(start + sizeof(uint4), task.bytes);
        if (end - start == sizeof(uint4)) {
            uint4 a = *(const uint4 *)(task.given + start);
            uint4 b = *(const uint4 *)(task.original + start);
            if (!(a.x ^ b.x | a.y ^ b.y | a.z ^ b.z | a.w ^ b.w)) {
                continue;
            }
        }
        for (uint64_t i = start; i < end; i++) {
            if (*(const uint8_t *)(task.given + i) != *(const uint8_t *)(task.original + i)) {
                atomicMax(first, ~(unsigned long long)i);
                return;
            }
        }
    }
}

extern "C" __global__ void forge(forge_task task)
{
    uint64_t count = task.target.given.elements;
    EACH (i, count) {
        uint64_t source = task.forgery == FORGERY_CONSTANT ? count / 2 : i;
        store(task.target.given, i, expected_at(task.target, source).value);
    }
}

// One thread, after `forge`.
extern "C" __global__ void spoil_one(forge_task task)
{
    constexpr int samples = 32;
    double typical = 0;
    uint64_t place = 0;
    for (int k = 0; k < samples; k++) {
        uint64_t i = random_bits(task.seed, k) % task.target.given.elements;
        expected right = expected_at(task.target, i);
        if (isfinite(right.magnitude) && isfinite(right.value)) {
            typical += fabs(right.value) / samples;
            place = i;
        }
    }
    expected right = expected_at(task.target, place);
    double step = is_integer(task.target.given) ? 1 + ceil(allowed_error(task.target, right))
                                                : 0.25 * fmax(typical, fabs(right.value));
    step = step > 0 ? step : 1;
    store(task.target.given, place, right.value > 0 ? right.value - step : right.value + step);
}

__device__ unsigned read_all(const uint4 *buffer, uint64_t count)
{
    unsigned bits = 0;
    EACH (i, count) {
        uint4 words = __ldcg(buffer + i);
        bits |= words.x | words.y | words.z | words.w;
    }
    return bits;
}

// The canary's work. The write only keeps the reads alive.
extern "C" __global__ void read_through(const uint4 *buffer, uint64_t count, unsigned *spare)
{
    if (read_all(buffer, count) == poison_word) {
        *spare = 0;
    }
}

// Reads a buffer larger than L2. Writing one would leave dirty lines for the submission to pay for.
extern "C" __global__ void clear_l2(uint4 *buffer, uint64_t count)
{
    // The buffer holds zeros, but the compiler must not know that.
    if (read_all(buffer, count)) {
        buffer->x = 0;
    }
}
