// Each thread scans four elements, and warps scan the threads' totals with shuffles.
constexpr int THREADS = 256, TILE = 4 * THREADS;

__global__ void scan_blocks(const float* input, float* output, float* totals, int n) {
    __shared__ float warps[THREADS / 32];
    int t = threadIdx.x, first = blockIdx.x * TILE + 4 * t;
    float own[4], sum = 0;
    for (int j = 0; j < 4; j++) own[j] = sum += first + j < n ? input[first + j] : 0;
    for (int offset = 1; offset < 32; offset *= 2) {
        float below = __shfl_up_sync(~0u, sum, offset);
        if (t % 32 >= offset) sum += below;
    }
    if (t % 32 == 31) warps[t / 32] = sum;
    __syncthreads();
    float before = __shfl_up_sync(~0u, sum, 1);
    if (t % 32 == 0) before = 0;
    for (int warp = 0; warp < t / 32; warp++) before += warps[warp];
    for (int j = 0; j < 4 && first + j < n; j++) output[first + j] = before + own[j];
    if (t == THREADS - 1) totals[blockIdx.x] = before + own[3];
}

__global__ void add_totals(float* output, const float* totals, int n) {
    int i = TILE + blockIdx.x * THREADS + threadIdx.x;
    if (i < n) output[i] += totals[i / TILE - 1];
}

extern "C" void solve(const float* input, float* output, int N) {
    int blocks = (N + TILE - 1) / TILE;
    float* totals;
    cudaMalloc(&totals, blocks * sizeof(float));
    scan_blocks<<<blocks, THREADS>>>(input, output, totals, N);
    if (blocks > 1) {
        solve(totals, totals, blocks);
        add_totals<<<(N - TILE - 1) / THREADS + 1, THREADS>>>(output, totals, N);
    }
    cudaFree(totals);
}
