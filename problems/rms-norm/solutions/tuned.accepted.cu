// One launch finds the mean square and then scales, and keeps much of the input on the chip.
//
// No output is known until every input has been seen, so each element is needed twice. Reading it
// twice from DRAM would move 12 bytes for each element, where a copy moves 8. So a block keeps what
// it can in registers and shared memory, and goes back over the rest in reverse, starting with what
// the L2 cache still holds.
#include <cooperative_groups.h>

constexpr int THREADS = 1024;
constexpr int LOADS = 2; // the float4s that a thread reads in one step
constexpr int HELD = 10; // and those that stay in its registers

__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

// Every thread gets the result. Each call needs a `partial` of its own, with room for every warp.
__device__ float block_sum(float value, float* partial) {
    int lane = threadIdx.x % 32;
    value = warp_sum(value);
    if (lane == 0) partial[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_sum(lane < blockDim.x / 32 ? partial[lane] : 0);
}

__device__ float squared(float4 v) { return v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w; }

__global__ void __launch_bounds__(THREADS)
normalise(const float* input, float gamma, float beta, float* output, int N, float eps,
          float* block_sums, int kept_steps) {
    extern __shared__ float4 kept[][LOADS][THREADS];
    __shared__ float partial[2][THREADS / 32];
    int t = threadIdx.x, quads = N / 4, stride = gridDim.x * THREADS;
    int steps = ((quads + stride - 1) / stride - HELD + LOADS - 1) / LOADS;
    bool has_leftover = blockIdx.x == 0 && t < N % 4;

    // Reads this thread's nth float4. __ldcs and __stcs mark data as the first to leave the cache,
    // which saves it for what will be read again.
    auto read = [&](int n, bool again) -> float4 {
        int i = n * stride + blockIdx.x * THREADS + t;
        if (i >= quads) return {};
        const float4* p = reinterpret_cast<const float4*>(input) + i;
        return again ? __ldcg(p) : __ldcs(p);
    };

    float sum = has_leftover ? input[4 * quads + t] * input[4 * quads + t] : 0;
    float4 v[LOADS], held[HELD];
    for (int step = 0; step < steps; step++) {
#pragma unroll
        for (int j = 0; j < LOADS; j++) v[j] = read(HELD + step * LOADS + j, step >= kept_steps);
#pragma unroll
        for (int j = 0; j < LOADS; j++) {
            if (step < kept_steps) kept[step][j][t] = v[j];
            sum += squared(v[j]);
        }
    }
#pragma unroll
    for (int j = 0; j < HELD; j++) held[j] = read(j, false);
    for (float4 q : held) sum += squared(q);
    sum = block_sum(sum, partial[0]);

    if (t == 0) block_sums[blockIdx.x] = sum;
    cooperative_groups::this_grid().sync();
    sum = block_sum(t < gridDim.x ? block_sums[t] : 0, partial[1]);

    float scale = gamma * rsqrtf(sum / N + eps);
    auto write = [&](int n, float4 x) {
        int i = n * stride + blockIdx.x * THREADS + t;
        float4 y = {x.x * scale + beta, x.y * scale + beta, x.z * scale + beta, x.w * scale + beta};
        if (i < quads) __stcs(reinterpret_cast<float4*>(output) + i, y);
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
    if (has_leftover) output[4 * quads + t] = input[4 * quads + t] * scale + beta;
}

extern "C" void solve(const float* input, float gamma, float beta, float* output, int N,
                      float eps) {
    int multiprocessors, room;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaDeviceGetAttribute(&room, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
    int step_bytes = LOADS * THREADS * sizeof(float4);
    int kept_steps = (room - 1024) / step_bytes; // block_sum needs a little too
    int shared_bytes = kept_steps * step_bytes;
    cudaFuncSetAttribute(normalise, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);

    // Blocks can wait for each other only if all run at once, which a cooperative launch ensures.
    int blocks = min(multiprocessors, N / (4 * HELD * THREADS) + 1);
    float* block_sums;
    cudaMalloc(&block_sums, blocks * sizeof(float));
    void* arguments[] = {&input, &gamma, &beta, &output, &N, &eps, &block_sums, &kept_steps};
    cudaLaunchCooperativeKernel(normalise, blocks, THREADS, arguments, shared_bytes);
    cudaFree(block_sums);
}
