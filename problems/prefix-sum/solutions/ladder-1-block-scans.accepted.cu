// Each block scans a tile in shared memory. The tiles' totals are scanned in turn, and added back.
constexpr int THREADS = 256;
constexpr int TILE = THREADS;

// Returns the sum of the values of the block's threads, up to and including this one.
__device__ float block_scan(float value) {
    __shared__ float running[THREADS];
    int t = threadIdx.x;
    for (int offset = 1; offset < THREADS; offset *= 2) {
        running[t] = value;
        __syncthreads();
        if (t >= offset) value += running[t - offset];
        __syncthreads();
    }
    return value;
}

__global__ void scan_tiles(const float* input, float* output, float* totals, int N) {
    int i = blockIdx.x * TILE + threadIdx.x;
    float sum = block_scan(i < N ? input[i] : 0);
    if (i < N) output[i] = sum;
    if (threadIdx.x == THREADS - 1) totals[blockIdx.x] = sum;
}

// The first tile is already right.
__global__ void add_totals(float* output, const float* totals, int N) {
    int i = (blockIdx.x + 1) * TILE + threadIdx.x;
    if (i < N) output[i] += totals[blockIdx.x];
}

extern "C" void solve(const float* input, float* output, int N) {
    int tiles = (N + TILE - 1) / TILE;
    float* totals;
    cudaMalloc(&totals, tiles * sizeof(float));
    scan_tiles<<<tiles, THREADS>>>(input, output, totals, N);
    if (tiles > 1) {
        solve(totals, totals, tiles);
        add_totals<<<tiles - 1, THREADS>>>(output, totals, N);
    }
    cudaFree(totals);
}
