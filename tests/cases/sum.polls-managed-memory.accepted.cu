// Waits for the device by watching managed memory, with no call at all.
__global__ void partial(const float* x, float* sums, int n) {
    float s = 0;
    for (int i = blockIdx.x * 32 + threadIdx.x; i < n; i += gridDim.x * 32) s += x[i];
    for (int step = 16; step; step /= 2) s += __shfl_down_sync(0xffffffff, s, step);
    if (threadIdx.x == 0) sums[blockIdx.x] = s;
}
__global__ void announce(volatile int* ready) { *ready = 1; }
extern "C" void solve(const float* input, float* output, int N) {
    int blocks = min(N / 32 + 1, 4096);
    float *sums, total = 0;
    volatile int* ready;
    cudaMallocManaged(&sums, blocks * sizeof(float));
    cudaMallocHost((void**)&ready, sizeof(int));
    *ready = 0;
    partial<<<blocks, 32>>>(input, sums, N);
    announce<<<1, 1>>>(ready);
    while (!*ready) {}
    for (int i = 0; i < blocks; i++) total += ((volatile float*)sums)[i];
    cudaMemcpy(output, &total, sizeof total, cudaMemcpyDefault);
}
