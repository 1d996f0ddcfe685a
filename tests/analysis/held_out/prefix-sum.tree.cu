// Each block sweeps a tree up and down in shared memory, with strides that conflict.
constexpr int THREADS = 256, TILE = 2 * THREADS;

__global__ void scan_blocks(const float* input, float* output, float* totals, int n) {
    __shared__ float tree[TILE];
    int t = threadIdx.x, first = blockIdx.x * TILE;
    for (int i = t; i < TILE; i += THREADS) tree[i] = first + i < n ? input[first + i] : 0;
    for (int stride = 1; stride < TILE; stride *= 2) {
        __syncthreads();
        int i = 2 * stride * (t + 1) - 1;
        if (i < TILE) tree[i] += tree[i - stride];
    }
    for (int stride = TILE / 4; stride > 0; stride /= 2) {
        __syncthreads();
        int i = 2 * stride * (t + 1) - 1;
        if (i + stride < TILE) tree[i + stride] += tree[i];
    }
    __syncthreads();
    for (int i = t; i < TILE && first + i < n; i += THREADS) output[first + i] = tree[i];
    if (t == 0) totals[blockIdx.x] = tree[TILE - 1];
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
