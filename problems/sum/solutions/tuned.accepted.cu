// One wave of blocks streams the input with several 16-byte loads in flight for each thread.
//
// Nearly all the additions happen in registers. The tree and the atomic come once for each block,
// so what they cost no longer grows with N.
constexpr int THREADS = 1024;
constexpr int BLOCKS_PER_SM = 2;
constexpr int LOADS = 4;

__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(~0u, value, offset);
    return value;
}

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
total(const float* __restrict__ input, float* output, int N) {
    const float4* quads = reinterpret_cast<const float4*>(input);
    int t = threadIdx.x, count = N / 4, stride = gridDim.x * THREADS;
    float sum = 0;
    for (int i = blockIdx.x * THREADS + t; i < count; i += LOADS * stride) {
        // Ask for everything before using anything, so that the waits overlap.
        float4 v[LOADS];
#pragma unroll
        for (int j = 0; j < LOADS; j++)
            v[j] = i + j * stride < count ? quads[i + j * stride] : float4{};
#pragma unroll
        for (int j = 0; j < LOADS; j++) sum += (v[j].x + v[j].y) + (v[j].z + v[j].w);
    }
    if (blockIdx.x == 0 && t < N % 4) sum += input[4 * count + t];

    __shared__ float partial[THREADS / 32];
    sum = warp_sum(sum);
    if (t % 32 == 0) partial[t / 32] = sum;
    __syncthreads();
    if (t >= 32) return;
    sum = warp_sum(t < THREADS / 32 ? partial[t] : 0);
    if (t == 0) atomicAdd(output, sum);
}

extern "C" void solve(const float* input, float* output, int N) {
    int multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    int blocks = min(BLOCKS_PER_SM * multiprocessors, N / (4 * LOADS * THREADS) + 1);
    total<<<blocks, THREADS>>>(input, output, N);
}
