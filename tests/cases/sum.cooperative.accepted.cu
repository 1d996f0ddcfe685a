// One cooperative launch, sized by occupancy, with a barrier across the grid.
#include <cooperative_groups.h>
__global__ void total(const float* x, float* sums, float* out, int n) {
    float s = 0;
    for (int i = blockIdx.x * 32 + threadIdx.x; i < n; i += gridDim.x * 32) s += x[i];
    for (int step = 16; step; step /= 2) s += __shfl_down_sync(0xffffffff, s, step);
    if (threadIdx.x == 0) sums[blockIdx.x] = s;
    cooperative_groups::this_grid().sync();
    if (blockIdx.x == 0 && threadIdx.x == 0)
        for (int i = 0; i < gridDim.x; i++) *out += sums[i];
}
extern "C" void solve(const float* input, float* output, int N) {
    cudaDeviceProp device;
    int each;
    float* sums;
    cudaGetDeviceProperties(&device, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, total, 32, 0);
    int blocks = each * device.multiProcessorCount;
    cudaMalloc(&sums, blocks * sizeof(float));
    void* arguments[] = {&input, &sums, &output, &N};
    cudaLaunchCooperativeKernel((void*)total, blocks, 32, arguments);
}
// Cause: none
