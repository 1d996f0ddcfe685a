// Warps scan in registers, with shuffles, so a block needs one barrier where it had sixteen.
constexpr int THREADS = 256, WARPS = THREADS / 32;
constexpr int TILE = THREADS;

// Returns the sum of the values of the warp's lanes, up to and including this one.
__device__ float warp_scan(float value) {
#pragma unroll
    for (int offset = 1; offset < 32; offset *= 2) {
        float below = __shfl_up_sync(~0u, value, offset);
        if (threadIdx.x % 32 >= offset) value += below;
    }
    return value;
}

// Takes each warp's total from its last lane, and returns the sum of those of the earlier warps.
__device__ float earlier_warps(float total) {
    __shared__ float totals[WARPS];
    int warp = threadIdx.x / 32;
    if (threadIdx.x % 32 == 31) totals[warp] = total;
    __syncthreads();
    float sum = 0;
#pragma unroll
    for (int w = 0; w < WARPS; w++) sum += w < warp ? totals[w] : 0;
    return sum;
}

__global__ void scan_tiles(const float* input, float* output, float* totals, int N) {
    int i = blockIdx.x * TILE + threadIdx.x;
    float sum = warp_scan(i < N ? input[i] : 0);
    sum += earlier_warps(sum);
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
