// One wave of blocks streams the samples, and adds them up in registers.
//
// Each block scales its own sum by (b - a) / n, so no second launch is needed to finish.
constexpr int THREADS = 1024;
constexpr int BLOCKS_PER_SM = 2;
constexpr int LOADS = 4;

__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

// Thread 0 gets the result.
__device__ float block_sum(float value) {
    __shared__ float partial[THREADS / 32];
    int t = threadIdx.x;
    value = warp_sum(value);
    if (t % 32 == 0) partial[t / 32] = value;
    __syncthreads();
    return t < 32 ? warp_sum(t < THREADS / 32 ? partial[t] : 0) : 0;
}

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
integrate(const float* __restrict__ samples, float* result, float scale, int n) {
    const float4* quads = reinterpret_cast<const float4*>(samples);
    int t = threadIdx.x, count = n / 4, stride = gridDim.x * THREADS;
    float sum = 0;
    for (int i = blockIdx.x * THREADS + t; i < count; i += LOADS * stride) {
        // Ask for everything before using anything, so that the waits overlap.
        float4 v[LOADS];
#pragma unroll
        for (int j = 0; j < LOADS; j++)
            v[j] = i + j * stride < count ? quads[i + j * stride] : float4{};
        for (float4 q : v) sum += (q.x + q.y) + (q.z + q.w);
    }
    if (blockIdx.x == 0 && t < n % 4) sum += samples[4 * count + t];
    sum = block_sum(sum);
    if (t == 0) atomicAdd(result, sum * scale);
}

extern "C" void solve(const float* y_samples, float* result, float a, float b, int n_samples) {
    int multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    int blocks = min(BLOCKS_PER_SM * multiprocessors, n_samples / (4 * LOADS * THREADS) + 1);
    integrate<<<blocks, THREADS>>>(y_samples, result, (double(b) - a) / n_samples, n_samples);
}
