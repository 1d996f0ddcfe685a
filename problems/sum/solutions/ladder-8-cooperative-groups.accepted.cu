// Cooperative groups let the whole grid wait at a barrier, so one wave of blocks does everything.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

constexpr int THREADS = 512;

// Only the first lane gets the whole sum.
__device__ float warp_sum(float value) {
#pragma unroll
    for (int stride = 16; stride > 0; stride /= 2) value += __shfl_down_sync(~0u, value, stride);
    return value;
}

// Only the first thread gets the whole sum.
__device__ float block_sum(float value) {
    __shared__ float partial[THREADS / 32];
    int t = threadIdx.x;
    value = warp_sum(value);
    if (t % 32 == 0) partial[t / 32] = value;
    __syncthreads();
    return t < 32 ? warp_sum(t < THREADS / 32 ? partial[t] : 0) : 0;
}

__global__ void total(const float* input, float* totals, float* output, int N) {
    cg::grid_group grid = cg::this_grid();
    int t = threadIdx.x, threads = grid.size();
    float sum = 0;
#pragma unroll 4
    for (int i = grid.thread_rank(); i < N; i += threads) sum += input[i];
    sum = block_sum(sum);
    if (t == 0) totals[blockIdx.x] = sum;

    grid.sync();
    if (blockIdx.x > 0) return;
    sum = 0;
    for (int i = t; i < gridDim.x; i += THREADS) sum += totals[i];
    sum = block_sum(sum);
    if (t == 0) *output = sum;
}

// Blocks can wait for each other only if all run at once, so launch no more than the GPU holds.
extern "C" void solve(const float* input, float* output, int N) {
    int multiprocessors, blocks_each;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, total, THREADS, 0);
    int blocks = min(multiprocessors * blocks_each, (N - 1) / (2 * THREADS) + 1);
    float* totals;
    cudaMalloc(&totals, blocks * sizeof(float));
    void* arguments[] = {&input, &totals, &output, &N};
    cudaLaunchCooperativeKernel(total, blocks, THREADS, arguments);
    cudaFree(totals);
}
