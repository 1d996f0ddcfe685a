// Kernels that do nothing but move bytes or multiply, as fast as the device can. Each takes a
// struct peak_task, runs in blocks of PEAK_THREADS, and leaves in `work` what the whole grid did.
#include "peaks.h"

#define KERNEL extern "C" __global__ void __launch_bounds__(PEAK_THREADS)

// `evidence` depends on all that a thread did, so that the compiler can leave nothing out.
static __device__ void finish(const peak_task &task, double work, float evidence)
{
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        *(double *)task.work = work;
    }
    if (evidence == 12345.678f) {
        *(float *)task.memory = evidence;
    }
}

// Reading is faster than writing or copying, so it is the bound on all three.
KERNEL read_memory(peak_task task)
{
    constexpr int LOADS = 4;
    const uint4 *memory = (const uint4 *)task.memory;
    size_t tiles = task.bytes / (LOADS * PEAK_THREADS * sizeof(uint4));
    unsigned mixed = 0;
    for (size_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
#pragma unroll
        for (int i = 0; i < LOADS; i++) {
            uint4 words = __ldcs(&memory[(tile * LOADS + i) * PEAK_THREADS + threadIdx.x]);
            mixed ^= words.x ^ words.y ^ words.z ^ words.w;
        }
    }
    finish(task, (double)tiles * LOADS * PEAK_THREADS * sizeof(uint4), __uint_as_float(mixed));
}

template <class Real> static __device__ void multiply_and_add(const peak_task &task)
{
    constexpr int CHAINS = 8, STEPS = 64;
    Real chains[CHAINS];
    Real factor = (Real)1 / (Real)task.repeats;
    for (int i = 0; i < CHAINS; i++) {
        chains[i] = (Real)(threadIdx.x + i);
    }
    for (unsigned repeat = 0; repeat < task.repeats; repeat++) {
#pragma unroll
        for (int i = 0; i < STEPS * CHAINS; i++) {
            chains[i % CHAINS] = fma(chains[i % CHAINS], factor, (Real)1);
        }
    }
    Real sum = 0;
    for (int i = 0; i < CHAINS; i++) {
        sum += chains[i];
    }
    finish(task, 2.0 * CHAINS * STEPS * task.repeats * gridDim.x * PEAK_THREADS, (float)sum);
}

KERNEL multiply_fp32(peak_task task)
{
    multiply_and_add<float>(task);
}

KERNEL multiply_fp64(peak_task task)
{
    multiply_and_add<double>(task);
}

// Small values, both as two halves and as four bytes.
constexpr unsigned OPERAND = 0x04010401;

#if defined(__CUDA_ARCH_FEAT_SM90_ALL)

// Only wgmma reaches Hopper's peak. Four warps multiply 64 x K by K x 128, where K is 32 bytes,
// and one tile in shared memory serves as both.
#define EIGHT(i)                                                                                   \
    "+r"(sums[i]), "+r"(sums[i + 1]), "+r"(sums[i + 2]), "+r"(sums[i + 3]), "+r"(sums[i + 4]),     \
        "+r"(sums[i + 5]), "+r"(sums[i + 6]), "+r"(sums[i + 7])
#define WGMMA(shape, options)                                                                      \
    asm volatile("wgmma.mma_async.sync.aligned." shape " {"                                        \
                 "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,"  \
                 "%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,%32,%33,%34,%35,%36,%37,%38,%39,%40,"    \
                 "%41,%42,%43,%44,%45,%46,%47,%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,"    \
                 "%60,%61,%62,%63}, %64, %64, 1" options ";"                         \
                 : EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24), EIGHT(32), EIGHT(40), EIGHT(48),      \
                   EIGHT(56)                                                                       \
                 : "l"(descriptor))

template <int ELEMENT_BYTES> static __device__ void multiply_tiles(const peak_task &task)
{
    constexpr int STEPS = 8, WORDS = 128 * 32 / 4;
    __shared__ __align__(128) unsigned tile[WORDS];
    for (int i = threadIdx.x; i < WORDS; i += PEAK_THREADS) {
        tile[i] = OPERAND;
    }
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    // The tile's address, and the strides between its blocks of 8 x 16 bytes, all in 16 bytes.
    uint64_t descriptor = __cvta_generic_to_shared(tile) / 16 | 8ULL << 16 | 16ULL << 32;
    unsigned sums[64] = {};
    for (unsigned repeat = 0; repeat < task.repeats; repeat++) {
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
        for (int step = 0; step < STEPS; step++) {
            if constexpr (ELEMENT_BYTES == 2) {
                WGMMA("m64n128k16.f32.f16.f16", ", 1, 1, 0, 0");
            } else {
                WGMMA("m64n128k32.s32.s8.s8", "");
            }
        }
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::
                         : "memory");
    }
    asm volatile("" : EIGHT(0));
    double each = 2.0 * 64 * 128 * (32 / ELEMENT_BYTES);
    finish(task, each * STEPS * task.repeats * gridDim.x * (PEAK_THREADS / 128),
           __uint_as_float(sums[0]));
}

#elif __CUDA_ARCH__ >= 750

#if __CUDA_ARCH__ >= 800
constexpr double HALF_OPERATIONS = 2 * 16 * 8 * 16, BYTE_OPERATIONS = 2 * 16 * 8 * 32;
#define HALF_MMA "m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3}"
#define BYTE_MMA "m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3}"
#else
constexpr double HALF_OPERATIONS = 2 * 16 * 8 * 8, BYTE_OPERATIONS = 2 * 8 * 8 * 16;
#define HALF_MMA "m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4}, {%4}, {%0,%1,%2,%3}"
#define BYTE_MMA "m8n8k16.row.col.s32.s8.s8.s32 {%0,%1}, {%4}, {%4}, {%0,%1}"
#endif
#define MMA(operands, sums)                                                                        \
    asm volatile("mma.sync.aligned." operands ";"                                                  \
                 : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])                      \
                 : "r"(OPERAND))

template <int ELEMENT_BYTES> static __device__ void multiply_tiles(const peak_task &task)
{
    constexpr int CHAINS = 8, STEPS = 8;
    unsigned sums[CHAINS][4];
    for (int i = 0; i < 4 * CHAINS; i++) {
        sums[i / 4][i % 4] = threadIdx.x + i;
    }
    for (unsigned repeat = 0; repeat < task.repeats; repeat++) {
#pragma unroll
        for (int i = 0; i < STEPS * CHAINS; i++) {
            if constexpr (ELEMENT_BYTES == 2) {
                MMA(HALF_MMA, sums[i % CHAINS]);
            } else {
                MMA(BYTE_MMA, sums[i % CHAINS]);
            }
        }
    }
    unsigned mixed = 0;
    for (int i = 0; i < 4 * CHAINS; i++) {
        mixed ^= sums[i / 4][i % 4];
    }
    double each = ELEMENT_BYTES == 2 ? HALF_OPERATIONS : BYTE_OPERATIONS;
    finish(task, each * CHAINS * STEPS * task.repeats * gridDim.x * (PEAK_THREADS / 32),
           __uint_as_float(mixed));
}

#else

template <int> static __device__ void multiply_tiles(const peak_task &task)
{
    finish(task, 0, 0);
}

#endif

KERNEL multiply_tensor_fp16(peak_task task)
{
    multiply_tiles<2>(task);
}

KERNEL multiply_tensor_8bit(peak_task task)
{
    multiply_tiles<1>(task);
}
