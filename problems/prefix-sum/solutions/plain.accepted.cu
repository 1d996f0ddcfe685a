// Scans each block, scans the blocks' totals in the same way, and adds them back.
constexpr int THREADS = 256;

__global__ void scan_blocks(const float* input, float* output, float* totals, int n) {
    __shared__ float running[THREADS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    float sum = i < n ? input[i] : 0;
    for (int step = 1; step < THREADS; step *= 2) {
        running[t] = sum;
        __syncthreads();
        if (t >= step) sum += running[t - step];
        __syncthreads();
    }
    if (i < n) output[i] = sum;
    if (t == THREADS - 1) totals[blockIdx.x] = sum;
}

__global__ void add_totals(float* output, const float* totals, int n) {
    int i = (blockIdx.x + 1) * THREADS + threadIdx.x;
    if (i < n) output[i] += totals[blockIdx.x];
}

extern "C" void solve(const float* input, float* output, int N) {
    int blocks = (N + THREADS - 1) / THREADS;
    float* totals;
    cudaMalloc(&totals, blocks * sizeof(float));
    scan_blocks<<<blocks, THREADS>>>(input, output, totals, N);
    if (blocks > 1) {
        solve(totals, totals, blocks);
        add_totals<<<blocks - 1, THREADS>>>(output, totals, N);
    }
    cudaFree(totals);
}
