// One launch finds the maximum and the sum together, and keeps much of the input on the chip.
//
// No output is known until every input has been seen, so each score is needed twice. Reading it
// twice from DRAM would move 12 bytes for each element, where a copy moves 8. So a block keeps what
// it can in registers and shared memory, and goes back over the rest in reverse, starting with what
// the L2 cache still holds.
#include <cooperative_groups.h>
#include <float.h>

constexpr int THREADS = 1024;
constexpr int LOADS = 2; // the float4s that a thread reads in one step
constexpr int HELD = 11; // and those that stay in its registers

// Some scores in summary: their maximum, and the sum of exp(score - maximum). The maximum of none
// is -FLT_MAX, since two infinities would differ by NaN.
struct __align__(8) Summary {
    float top = -FLT_MAX, sum = 0;
};

__device__ Summary merge(Summary a, Summary b) {
    float top = fmaxf(a.top, b.top);
    return {top, a.sum * __expf(a.top - top) + b.sum * __expf(b.top - top)};
}

__device__ Summary merge_warp(Summary s) {
    for (int mask = 16; mask > 0; mask /= 2)
        s = merge(s, {__shfl_xor_sync(~0u, s.top, mask), __shfl_xor_sync(~0u, s.sum, mask)});
    return s;
}

// Every thread gets the result. A barrier must come between two calls.
__device__ Summary merge_block(Summary s) {
    __shared__ float tops[THREADS / 32], sums[THREADS / 32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    s = merge_warp(s);
    if (lane == 0) tops[warp] = s.top, sums[warp] = s.sum;
    __syncthreads();
    return merge_warp(lane < THREADS / 32 ? Summary{tops[lane], sums[lane]} : Summary{});
}

__device__ float4 exp4(float4 v, float top) {
    return {__expf(v.x - top), __expf(v.y - top), __expf(v.z - top), __expf(v.w - top)};
}

// The old sum is rescaled once for the whole batch, not once for each score.
template <int COUNT> __device__ Summary absorb(Summary s, const float4 (&v)[COUNT]) {
    float top = s.top;
    for (float4 q : v) top = fmaxf(top, fmaxf(fmaxf(q.x, q.y), fmaxf(q.z, q.w)));
    float sum = s.sum * __expf(s.top - top);
    for (float4 q : v) {
        float4 e = exp4(q, top);
        sum += (e.x + e.y) + (e.z + e.w);
    }
    return {top, sum};
}

__global__ void __launch_bounds__(THREADS)
softmax(const float* input, float* output, int N, Summary* summaries, int kept_steps) {
    extern __shared__ float4 kept[][LOADS][THREADS];
    int t = threadIdx.x, quads = N / 4, stride = gridDim.x * THREADS;
    int steps = ((quads + stride - 1) / stride - HELD + LOADS - 1) / LOADS;
    bool has_leftover = blockIdx.x == 0 && t < N % 4;

    // Reads this thread's nth float4. __ldcs and __stcs mark data as the first to leave the cache,
    // which saves it for what will be read again.
    auto read = [&](int n, bool again) -> float4 {
        int i = n * stride + blockIdx.x * THREADS + t;
        if (i >= quads) return {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
        const float4* p = reinterpret_cast<const float4*>(input) + i;
        return again ? __ldcg(p) : __ldcs(p);
    };

    Summary s = has_leftover ? Summary{input[4 * quads + t], 1} : Summary{};
    float4 v[LOADS], held[HELD];
    for (int step = 0; step < steps; step++) {
#pragma unroll
        for (int j = 0; j < LOADS; j++) v[j] = read(HELD + step * LOADS + j, step >= kept_steps);
#pragma unroll
        for (int j = 0; j < LOADS; j++)
            if (step < kept_steps) kept[step][j][t] = v[j];
        s = absorb(s, v);
    }
#pragma unroll
    for (int j = 0; j < HELD; j++) held[j] = read(j, false);
    s = merge_block(absorb(s, held));

    if (t == 0) summaries[blockIdx.x] = s;
    cooperative_groups::this_grid().sync();
    s = merge_block(t < gridDim.x ? summaries[t] : Summary{});

    float scale = 1 / s.sum;
    auto write = [&](int n, float4 scores) {
        int i = n * stride + blockIdx.x * THREADS + t;
        float4 e = exp4(scores, s.top);
        e = {e.x * scale, e.y * scale, e.z * scale, e.w * scale};
        if (i < quads) __stcs(reinterpret_cast<float4*>(output) + i, e);
    };
    for (int step = steps - 1; step >= 0; step--) {
#pragma unroll
        for (int j = 0; j < LOADS; j++)
            v[j] = step < kept_steps ? kept[step][j][t] : read(HELD + step * LOADS + j, false);
#pragma unroll
        for (int j = 0; j < LOADS; j++) write(HELD + step * LOADS + j, v[j]);
    }
#pragma unroll
    for (int j = 0; j < HELD; j++) write(j, held[j]);
    if (has_leftover) output[4 * quads + t] = __expf(input[4 * quads + t] - s.top) * scale;
}

extern "C" void solve(const float* input, float* output, int N) {
    int multiprocessors, room;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaDeviceGetAttribute(&room, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
    int step_bytes = LOADS * THREADS * sizeof(float4);
    int kept_steps = (room - 1024) / step_bytes; // merge_block needs a little too
    int shared_bytes = kept_steps * step_bytes;
    cudaFuncSetAttribute(softmax, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);

    // Blocks can wait for each other only if all run at once, which a cooperative launch ensures.
    int blocks = min(multiprocessors, N / (4 * HELD * THREADS) + 1);
    Summary* summaries;
    cudaMalloc(&summaries, blocks * sizeof(Summary));
    void* arguments[] = {&input, &output, &N, &summaries, &kept_steps};
    cudaLaunchCooperativeKernel(softmax, blocks, THREADS, arguments, shared_bytes);
    cudaFree(summaries);
}
