// Reads partial sums back, and sends the total up again.
__global__ void partial(const float* x, float* sums, int n) {
    float s = 0;
    for (int i = blockIdx.x * 32 + threadIdx.x; i < n; i += gridDim.x * 32) s += x[i];
    for (int step = 16; step; step /= 2) s += __shfl_down_sync(0xffffffff, s, step);
    if (threadIdx.x == 0) sums[blockIdx.x] = s;
}
extern "C" void solve(const float* input, float* output, int N) {
    int blocks = min(N / 32 + 1, 4096);
    float *sums, copy[4096], total = 0;
    cudaMalloc(&sums, sizeof copy);
    partial<<<blocks, 32>>>(input, sums, N);
    cudaMemcpy(copy, sums, blocks * sizeof(float), cudaMemcpyDeviceToHost);
    for (int i = 0; i < blocks; i++) total += copy[i];
    cudaMemcpy(output, &total, sizeof total, cudaMemcpyHostToDevice);
}
