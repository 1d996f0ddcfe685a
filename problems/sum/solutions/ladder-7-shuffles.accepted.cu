// Shuffles add within a warp from register to register, which leaves one barrier for the block.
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

__global__ void total(const float* input, float* totals, int N) {
    int t = threadIdx.x, i = 2 * blockIdx.x * THREADS + t;
    float sum = block_sum((i < N ? input[i] : 0) + (i + THREADS < N ? input[i + THREADS] : 0));
    if (t == 0) totals[blockIdx.x] = sum;
}

// The blocks' totals are a shorter array, which is added up in the same way.
extern "C" void solve(const float* input, float* output, int N) {
    int blocks = (N - 1) / (2 * THREADS) + 1;
    if (blocks == 1) {
        total<<<1, THREADS>>>(input, output, N);
        return;
    }
    float* totals;
    cudaMalloc(&totals, blocks * sizeof(float));
    total<<<blocks, THREADS>>>(input, totals, N);
    solve(totals, output, blocks);
    cudaFree(totals);
}
