// One launch finds the maximum and the sum together, and keeps what it can of the input on the chip.
//
// No output is known until every input has been seen, so each score is needed twice. Reading it
// twice from DRAM would move 12 bytes for each element, where a copy moves 8. So a block keeps its
// first scores in shared memory, and goes back over the rest in reverse, starting with those that
// the L2 cache still holds.
#include <cooperative_groups.h>
#include <float.h>

constexpr int THREADS = 1024;
constexpr int LOADS = 4;                  // the float4s that a thread has in flight
constexpr int BATCH = LOADS * THREADS;    // and a block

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
__device__ Summary absorb(Summary s, const float4 (&v)[LOADS]) {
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
    extern __shared__ float4 kept[];
    const float4* in = reinterpret_cast<const float4*>(input);
    float4* out = reinterpret_cast<float4*>(output);
    const float4 nothing = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    int t = threadIdx.x, quads = N / 4, stride = gridDim.x * THREADS;
    int steps = (quads + LOADS * stride - 1) / (LOADS * stride);
    auto place = [&](int step, int j) { return (step * LOADS + j) * stride + blockIdx.x * THREADS + t; };
    auto slot = [&](int step, int j) -> float4& { return kept[step * BATCH + j * THREADS + t]; };
    bool has_leftover = blockIdx.x == 0 && t < N % 4;

    // __ldcs and __stcs mark data as the first to leave the cache, which saves it for the rest.
    Summary s = has_leftover ? Summary{input[4 * quads + t], 1} : Summary{};
    float4 v[LOADS];
    for (int step = 0; step < steps; step++) {
        bool keep = step < kept_steps;
#pragma unroll
        for (int j = 0; j < LOADS; j++) {
            int i = place(step, j);
            v[j] = i >= quads ? nothing : keep ? __ldcs(in + i) : __ldcg(in + i);
        }
#pragma unroll
        for (int j = 0; j < LOADS; j++)
            if (keep) slot(step, j) = v[j];
        s = absorb(s, v);
    }

    s = merge_block(s);
    if (t == 0) summaries[blockIdx.x] = s;
    cooperative_groups::this_grid().sync();
    s = merge_block(t < gridDim.x ? summaries[t] : Summary{});
    float scale = 1 / s.sum;

    for (int step = steps - 1; step >= 0; step--) {
        // The last batch is still in registers.
        if (step < steps - 1) {
#pragma unroll
            for (int j = 0; j < LOADS; j++)
                v[j] = step < kept_steps ? slot(step, j) : __ldcs(in + place(step, j));
        }
#pragma unroll
        for (int j = 0; j < LOADS; j++) {
            int i = place(step, j);
            float4 e = exp4(v[j], s.top);
            if (i < quads) __stcs(out + i, {e.x * scale, e.y * scale, e.z * scale, e.w * scale});
        }
    }
    if (has_leftover) output[4 * quads + t] = __expf(input[4 * quads + t] - s.top) * scale;
}

extern "C" void solve(const float* input, float* output, int N) {
    int multiprocessors, room;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaDeviceGetAttribute(&room, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
    int kept_steps = (room - 1024) / (BATCH * sizeof(float4)); // merge_block needs a little too
    int shared_bytes = kept_steps * BATCH * sizeof(float4);
    cudaFuncSetAttribute(softmax, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);

    // Blocks can wait for each other only if all run at once, which a cooperative launch ensures.
    int blocks = min(multiprocessors, N / (4 * BATCH) + 1);
    Summary* summaries;
    cudaMalloc(&summaries, blocks * sizeof(Summary));
    void* arguments[] = {&input, &output, &N, &summaries, &kept_steps};
    cudaLaunchCooperativeKernel(softmax, blocks, THREADS, arguments, shared_bytes);
    cudaFree(summaries);
}
