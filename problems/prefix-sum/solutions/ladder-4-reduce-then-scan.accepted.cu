// The first pass only adds each tile up, so the output is written once and never read back.
// Each element costs 12 bytes of traffic, where it cost 16.
constexpr int THREADS = 256, WARPS = THREADS / 32;
constexpr int ROWS = 8; // of 32 float4s, one after another, for each warp
constexpr int TILE = THREADS * ROWS * 4;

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

// Where in the array this thread's four elements of a row begin.
__device__ int place(int tile, int row) {
    return tile * TILE + 4 * ((threadIdx.x / 32 * ROWS + row) * 32 + threadIdx.x % 32);
}

// Only the last tile can be ragged. Zeros stand in for whatever lies past the end.
__device__ void load(float4 (&rows)[ROWS], const float* array, int tile, int N) {
    auto at = [=](int i) { return i < N ? array[i] : 0; };
    if ((tile + 1) * TILE <= N) {
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            rows[row] = *reinterpret_cast<const float4*>(array + place(tile, row));
        return;
    }
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        int i = place(tile, row);
        rows[row] = {at(i), at(i + 1), at(i + 2), at(i + 3)};
    }
}

__device__ float4 add(float4 v, float x) { return {v.x + x, v.y + x, v.z + x, v.w + x}; }

// Stores the rows, with `before` added to every element.
__device__ void store(const float4 (&rows)[ROWS], float before, float* array, int tile, int N) {
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        int i = place(tile, row);
        float4 v = add(rows[row], before);
        if (i + 4 <= N) {
            reinterpret_cast<float4*>(array)[i / 4] = v;
            continue;
        }
        if (i < N) array[i] = v.x;
        if (i + 1 < N) array[i + 1] = v.y;
        if (i + 2 < N) array[i + 2] = v.z;
    }
}

// Scans the warp's rows in place, and returns their total.
__device__ float scan_rows(float4 (&rows)[ROWS]) {
    float total = 0;
#pragma unroll
    for (float4& v : rows) {
        v.y += v.x, v.z += v.y, v.w += v.z;
        float through = total + warp_scan(v.w);
        float below = __shfl_up_sync(~0u, through, 1);
        v = add(v, threadIdx.x % 32 == 0 ? total : below);
        total = __shfl_sync(~0u, through, 31);
    }
    return total;
}

__global__ void sum_tiles(const float* input, float* totals, int N) {
    float4 rows[ROWS];
    load(rows, input, blockIdx.x, N);
    float total = 0;
#pragma unroll
    for (float4 v : rows) total += (v.x + v.y) + (v.z + v.w);
    total = warp_scan(total);
    total += earlier_warps(total);
    if (threadIdx.x == THREADS - 1) totals[blockIdx.x] = total;
}

__global__ void scan_tiles(const float* input, float* output, const float* totals, int N) {
    int tile = blockIdx.x;
    float4 rows[ROWS];
    load(rows, input, tile, N);
    float total = scan_rows(rows), before = earlier_warps(total);
    float earlier_tiles = tile > 0 ? totals[tile - 1] : 0;
    store(rows, earlier_tiles + before, output, tile, N);
}

extern "C" void solve(const float* input, float* output, int N) {
    int tiles = (N + TILE - 1) / TILE;
    float* totals;
    cudaMalloc(&totals, tiles * sizeof(float));
    if (tiles > 1) {
        // Nothing needs the last tile's total.
        sum_tiles<<<tiles - 1, THREADS>>>(input, totals, N);
        solve(totals, totals, tiles - 1);
    }
    scan_tiles<<<tiles, THREADS>>>(input, output, totals, N);
    cudaFree(totals);
}
