// Whole kernels whose results are recorded from a GPU: see conformance/probe.h. Each runs as 8
// blocks of 256 threads. A PROBE must match exactly, and MATH to within 2 ulps.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda/barrier>
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
#include <mma.h>

namespace cg = cooperative_groups;
using namespace nvcuda;
using u32 = unsigned;
using u64 = unsigned long long;

constexpr int THREADS = 2048;
constexpr int F32_INPUTS = 4 * 3 * THREADS;
constexpr int F64_INPUTS = 5 * 3 * THREADS;

#define KERNEL(name, ...)                                                                          \
    extern "C" __global__ void name(const u64 *in, u64 *out)                                       \
    {                                                                                              \
        int t = blockIdx.x * blockDim.x + threadIdx.x;                                             \
        out[t] = (__VA_ARGS__)(in, t);                                                             \
    }
#define PROBE(name)                                                                                \
    static __device__ u64 name##_body(const u64 *in, int t);                                       \
    KERNEL(name, name##_body)                                                                      \
    static __device__ u64 name##_body(const u64 *in, int t)
#define TEMPLATE_PROBE KERNEL
#define MATH(name, expression)                                                                     \
    KERNEL(name, [](const u64 *in, int t) {                                                        \
        double x = __longlong_as_double(in[F64_INPUTS + t]);                                       \
        double y = (expression);                                                                   \
        return isnan(y) ? 0x7FF8000000000000 : __double_as_longlong(y);                            \
    })

static __device__ u32 noise(u32 x)
{
    x = (x ^ x >> 15) * 0x2C1B3C6D + 1;
    return (x ^ x >> 13) * 0x297A2D39 >> 4;
}

static __device__ u32 shared_address(const void *pointer)
{
    return __cvta_generic_to_shared(pointer);
}

MATH(math_exp, exp(x))
MATH(math_log, log(x))
MATH(math_sin, sin(x))
MATH(math_cos, cos(x))
MATH(math_erf, erf(x))
MATH(math_tanh, tanh(x))
MATH(math_pow, pow(fabs(x), 1.7))
MATH(math_rsqrt, rsqrt(x))
MATH(math_atan2, atan2(x, 3.0))
MATH(math_log1p, log1p(x))
MATH(math_fmod, fmod(x, 0.3))

PROBE(sine_of_floats)
{
    float x = __uint_as_float(in[F32_INPUTS + t]);
    return __float_as_uint(sinf(x)) | (u64)__float_as_uint(logf(fabsf(x))) << 32;
}

PROBE(cub_sort_and_scan)
{
    using Sort = cub::BlockRadixSort<u32, 256, 2>;
    using Scan = cub::BlockScan<u64, 256>;
    __shared__ Sort::TempStorage sorting;
    __shared__ Scan::TempStorage scanning;
    u32 keys[2] = {noise(t), (u32)in[t]};
    Sort(sorting).Sort(keys);
    u64 sum;
    Scan(scanning).InclusiveSum((u64)keys[0] * t + keys[1], sum);
    return sum;
}

PROBE(tiles_of_threads)
{
    auto block = cg::this_thread_block();
    auto eight = cg::tiled_partition<8>(block);
    auto large = cg::tiled_partition<128>(block);
    auto alike = cg::labeled_partition(cg::tiled_partition<32>(block), noise(t) % 3);
    return cg::reduce(eight, noise(t), cg::greater<u32>()) +
           cg::reduce(large, in[t], cg::plus<u64>()) + cg::inclusive_scan(alike, noise(t));
}

PROBE(shuffles_in_different_branches)
{
    u32 x = noise(t);
    if (x & 1) {
        asm volatile("shfl.sync.bfly.b32 %0, %0, 5, 31, -1;" : "+r"(x));
        return x * 3ULL;
    }
    asm volatile("add.u32 %0, %0, 9; shfl.sync.bfly.b32 %0, %0, 2, 31, -1;" : "+r"(x));
    return x;
}

extern "C" __global__ void shuffle_after_exits(const u64 *in, u64 *out)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    u32 x = in[THREADS + t] + t;
    if (t % 32 >= 20) {
        return;
    }
    out[t] = __shfl_down_sync(~0U, x, 8) + ((u64)__ballot_sync(~0U, true) << 32);
}
#define NAMED_PROBE(name)
NAMED_PROBE(shuffle_after_exits)

PROBE(lanes_reconverge_after_loops)
{
    u32 x = noise(t);
    for (u32 i = 0; i < noise(t) % 7; i++) {
        x += in[x % THREADS];
    }
    return (u64)__activemask() << 32 | x;
}

PROBE(asynchronous_copies)
{
    __shared__ alignas(16) u64 staged[3][512];
    int i = threadIdx.x;
    __pipeline_memcpy_async(&staged[0][2 * i], &in[2 * t], 16, 5);
    __pipeline_commit();
    __pipeline_memcpy_async(&staged[1][i], &in[THREADS + t], 8);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    cg::memcpy_async(cg::this_thread_block(), staged[2], in + 3 * THREADS, sizeof staged[2]);
    cg::wait(cg::this_thread_block());
    return staged[0][511 - i] + 3 * staged[1][255 - i] + 5 * staged[2][i + 100];
}

#pragma nv_diag_suppress static_var_with_dynamic_init
PROBE(barrier_objects_and_bulk_copies)
{
    __shared__ alignas(16) u64 staged[512];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    auto block = cg::this_thread_block();
    if (threadIdx.x == 0) {
        init(&barrier, blockDim.x);
    }
    block.sync();
    u64 sum = 0;
    for (int round = 0; round < 3; round++) {
        const u64 *from = in + THREADS * round + 1024;
        if (round == 1) {
            cuda::memcpy_async(block, staged, from, cuda::aligned_size_t<8>(sizeof staged), barrier);
        } else {
            cuda::memcpy_async(block, staged, from, cuda::aligned_size_t<16>(sizeof staged), barrier);
        }
        barrier.arrive_and_wait();
        sum = sum * 3 + staged[noise(t) % 512];
        barrier.arrive_and_wait();
    }
    return sum;
}

PROBE(matrix_moves)
{
    __shared__ alignas(16) u32 tiles[8][2][128];
    int lane = t % 32;
    auto tile = tiles[threadIdx.x / 32];
    for (int i = lane; i < 128; i += 32) {
        tile[0][i] = noise(t * 128 + i);
    }
    __syncwarp();
    u32 from = shared_address(&tile[0][lane * 5 % 32 * 4]);
    u32 r[8];
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%8];"
                 "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%4, %5}, [%8];"
                 "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%6}, [%8];"
                 "movmatrix.sync.aligned.m8n8.trans.b16 %7, %6;"
                 "stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%8+512], {%1, %3, %4, %7};"
                 : "=&r"(r[0]), "=&r"(r[1]), "=&r"(r[2]), "=&r"(r[3]), "=&r"(r[4]), "=&r"(r[5]),
                   "=&r"(r[6]), "=&r"(r[7])
                 : "r"(from)
                 : "memory");
    __syncwarp();
    u64 sum = tile[1][noise(t) % 128];
    for (u32 word : r) {
        sum = sum * 31 + word;
    }
    return sum;
}

// Matrices hold small whole numbers, so that their products are exact however they are summed.
static __device__ int small(u32 seed)
{
    return (int)(noise(seed) % 9) - 4;
}

static __device__ u32 of_f16(u32 seed)
{
    return __half_as_ushort(small(2 * seed)) | __half_as_ushort(small(2 * seed + 1)) << 16;
}

static __device__ u32 of_tf32(u32 seed)
{
    return __float_as_uint(small(seed)) | (small(seed) ? noise(seed) % 8192 : 0);
}

static __device__ u32 of_f32(u32 seed)
{
    return __float_as_uint(small(seed));
}

static __device__ u32 of_bf16(u32 seed)
{
    return of_f32(2 * seed) >> 16 | of_f32(2 * seed + 1);
}

static __device__ u32 of_fp8(u32 seed)
{
    return (noise(seed) * 17 & 0x87878787) | 0x38383838;
}

#define A1 "{%4}"
#define A2 "{%4, %5}"
#define A4 "{%4, %5, %6, %7}"
#define B1 "{%8}"
#define B2 "{%8, %9}"
#define C2 "{%0, %1}"
#define C4 "{%0, %1, %2, %3}"
#define MMA_PROBE(name, shape, types, A, B, C, factor, term)                                       \
    PROBE(name)                                                                                    \
    {                                                                                              \
        u32 s = 16 * t;                                                                            \
        u32 c[4] = {term(s), term(s + 1), term(s + 2), term(s + 3)};                               \
        asm("mma.sync.aligned." shape ".row.col." types " " C ", " A ", " B ", " C ";"             \
            : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])                                       \
            : "r"(factor(s + 4)), "r"(factor(s + 5)), "r"(factor(s + 6)), "r"(factor(s + 7)),      \
              "r"(factor(s + 8)), "r"(factor(s + 9)));                                             \
        return ((c[0] * 31ULL + c[1]) * 31 + c[2]) * 31 + c[3];                                    \
    }
MMA_PROBE(mma_f16_k16, "m16n8k16", "f32.f16.f16.f32", A4, B2, C4, of_f16, of_f32)
MMA_PROBE(mma_f16_k8, "m16n8k8", "f32.f16.f16.f32", A2, B1, C4, of_f16, of_f32)
MMA_PROBE(mma_f16_to_f16, "m16n8k16", "f16.f16.f16.f16", A4, B2, C2, of_f16, of_f16)
MMA_PROBE(mma_bf16, "m16n8k16", "f32.bf16.bf16.f32", A4, B2, C4, of_bf16, of_f32)
MMA_PROBE(mma_tf32_k8, "m16n8k8", "f32.tf32.tf32.f32", A4, B2, C4, of_tf32, of_f32)
MMA_PROBE(mma_tf32_k4, "m16n8k4", "f32.tf32.tf32.f32", A2, B1, C4, of_tf32, of_f32)
MMA_PROBE(mma_fp8, "m16n8k32", "f32.e4m3.e5m2.f32", A4, B2, C4, of_fp8, of_f32)
MMA_PROBE(mma_s8_k32, "m16n8k32", "s32.s8.u8.s32", A4, B2, C4, noise, noise)
MMA_PROBE(mma_s8_k16, "m16n8k16", "satfinite.s32.u8.s8.s32", A2, B1, C4, noise, noise)
MMA_PROBE(mma_s8_m8, "m8n8k16", "s32.s8.s8.s32", A1, B1, C2, noise, noise)

template <class Fragment> static __device__ u64 words_of(const Fragment &fragment, int index)
{
    u64 words[8] = {};
    memcpy(words, fragment.x, sizeof fragment.x);
    return words[index];
}

// Each warp shows two registers of one fragment, of matrices whose elements are their own index.
template <int M, int N, int K, class Factor, class Sum, class Stored = Factor>
static __device__ u64 fragments(const u64 *, int t)
{
    __shared__ alignas(32) Stored factors[32 * 32];
    __shared__ alignas(32) Sum sums[32 * 32];
    for (u64 i = threadIdx.x; i < 32 * 32; i += blockDim.x) {
        u64 bits = t < THREADS / 2 ? i : i >> 5;
        memcpy(&factors[i], &bits, sizeof(Stored));
        memcpy(&sums[i], &bits, sizeof(Sum));
    }
    __syncthreads();
    wmma::fragment<wmma::matrix_a, M, N, K, Factor, wmma::row_major> a_rows;
    wmma::fragment<wmma::matrix_a, M, N, K, Factor, wmma::col_major> a_columns;
    wmma::fragment<wmma::matrix_b, M, N, K, Factor, wmma::row_major> b_rows;
    wmma::fragment<wmma::matrix_b, M, N, K, Factor, wmma::col_major> b_columns;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> c_rows, c_columns;
    wmma::load_matrix_sync(a_rows, factors, 32);
    wmma::load_matrix_sync(a_columns, factors, 32);
    wmma::load_matrix_sync(b_rows, factors, 32);
    wmma::load_matrix_sync(b_columns, factors, 32);
    wmma::load_matrix_sync(c_rows, sums, 32, wmma::mem_row_major);
    wmma::load_matrix_sync(c_columns, sums, 32, wmma::mem_col_major);
    int pair = t / 32 % 4;
    u64 shown[8] = {words_of(a_rows, pair),    words_of(a_columns, pair), words_of(b_rows, pair),
                    words_of(b_columns, pair), words_of(c_rows, pair),    words_of(c_columns, pair)};
    return shown[t / 128 % 8];
}

template <int M, int N, int K, class Factor, class Sum, class Stored = Factor>
static __device__ u64 product(const u64 *, int t)
{
    __shared__ alignas(32) Stored factors[2][32 * 32];
    __shared__ alignas(32) Sum sums[32 * 32];
    for (int i = threadIdx.x; i < 32 * 32; i += blockDim.x) {
        factors[0][i] = small(t * 4096 + i);
        factors[1][i] = small(t * 4096 + 1024 + i);
        sums[i] = small(t * 4096 + 2048 + i);
    }
    __syncthreads();
    if (threadIdx.x < 32) {
        wmma::fragment<wmma::matrix_a, M, N, K, Factor, wmma::row_major> a;
        wmma::fragment<wmma::matrix_b, M, N, K, Factor, wmma::col_major> b;
        wmma::fragment<wmma::accumulator, M, N, K, Sum> c;
        wmma::load_matrix_sync(a, factors[0], 32);
        wmma::load_matrix_sync(b, factors[1], 32);
        wmma::load_matrix_sync(c, sums, 32, wmma::mem_row_major);
        wmma::mma_sync(c, a, b, c);
        __syncwarp();
        wmma::store_matrix_sync(sums, c, 32, wmma::mem_col_major);
    }
    __syncthreads();
    u64 hash = 0;
    for (int i = threadIdx.x; i < 32 * 32; i += blockDim.x) {
        hash = hash * 65599 + (int)sums[i];
    }
    return hash;
}

TEMPLATE_PROBE(fragments_f16, fragments<16, 16, 16, half, float>)
TEMPLATE_PROBE(fragments_f16_tall, fragments<32, 8, 16, half, half>)
TEMPLATE_PROBE(fragments_f16_wide, fragments<8, 32, 16, half, half>)
TEMPLATE_PROBE(fragments_bf16, fragments<16, 16, 16, nv_bfloat16, float>)
TEMPLATE_PROBE(fragments_bf16_tall, fragments<32, 8, 16, nv_bfloat16, float>)
TEMPLATE_PROBE(fragments_bf16_wide, fragments<8, 32, 16, nv_bfloat16, float>)
TEMPLATE_PROBE(fragments_s8, fragments<16, 16, 16, signed char, int>)
TEMPLATE_PROBE(fragments_s8_tall, fragments<32, 8, 16, signed char, int>)
TEMPLATE_PROBE(fragments_s8_wide, fragments<8, 32, 16, signed char, int>)
TEMPLATE_PROBE(fragments_tf32, fragments<16, 16, 8, wmma::precision::tf32, float, float>)
TEMPLATE_PROBE(fragments_f64, fragments<8, 8, 4, double, double>)
TEMPLATE_PROBE(product_f16, product<16, 16, 16, half, float>)
TEMPLATE_PROBE(product_f16_tall, product<32, 8, 16, half, half>)
TEMPLATE_PROBE(product_bf16_wide, product<8, 32, 16, nv_bfloat16, float>)
TEMPLATE_PROBE(product_s8, product<16, 16, 16, signed char, int>)
TEMPLATE_PROBE(product_u8_wide, product<8, 32, 16, unsigned char, int>)
TEMPLATE_PROBE(product_tf32, product<16, 16, 8, wmma::precision::tf32, float, float>)
TEMPLATE_PROBE(product_f64, product<8, 8, 4, double, double>)
