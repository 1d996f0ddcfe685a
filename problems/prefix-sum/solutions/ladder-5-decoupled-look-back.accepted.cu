// A block keeps its tile in registers while it collects the totals of the earlier tiles, so each
// element is read once and written once. The order of those additions varies from run to run.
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

// A tile's status is 0 until it holds a total: of the tile alone, or of everything up to its end.
// The flag and the total share one word, so they arrive together, with no fence.
using Status = unsigned long long;
constexpr Status ALONE = Status(1) << 32, INCLUSIVE = Status(2) << 32;

// One warp publishes a tile's total, and returns that of all earlier tiles. It reads 32 statuses at
// a time, nearest first, and stops at the first inclusive one.
__device__ float look_back(volatile Status* statuses, int tile, float total) {
    int lane = threadIdx.x % 32;
    if (lane == 0) statuses[tile] = ALONE | __float_as_uint(total);
    float sum = 0;
    unsigned inclusive_lanes = 0;
    for (int other = tile - 1 - lane; !inclusive_lanes; other -= 32) {
        Status status = other < 0 ? INCLUSIVE : 0;
        while (status == 0) status = statuses[other];
        inclusive_lanes = __ballot_sync(~0u, status >= INCLUSIVE);
        bool covered = inclusive_lanes & ((1u << lane) - 1);
        if (!covered) sum += __uint_as_float(unsigned(status));
    }
    sum = __shfl_sync(~0u, warp_scan(sum), 31);
    if (lane == 0) statuses[tile] = INCLUSIVE | __float_as_uint(sum + total);
    return sum;
}

__global__ void scan_tiles(const float* input, float* output, Status* statuses, int* next_tile,
                           int N) {
    __shared__ int taken;
    __shared__ float earlier_tiles;
    // Blocks may start in any order. With tiles handed out as they start, none waits for a block
    // that is not yet running.
    if (threadIdx.x == 0) taken = atomicAdd(next_tile, 1);
    __syncthreads();
    int tile = taken;
    float4 rows[ROWS];
    load(rows, input, tile, N);
    float total = scan_rows(rows), before = earlier_warps(total);
    if (threadIdx.x / 32 == WARPS - 1) {
        float sum = look_back(statuses, tile, before + total);
        if (threadIdx.x == THREADS - 1) earlier_tiles = sum;
    }
    __syncthreads();
    store(rows, earlier_tiles + before, output, tile, N);
}

extern "C" void solve(const float* input, float* output, int N) {
    int tiles = (N + TILE - 1) / TILE, bytes = tiles * sizeof(Status) + sizeof(int);
    Status* statuses;
    cudaMalloc(&statuses, bytes);
    cudaMemsetAsync(statuses, 0, bytes);
    int* next_tile = reinterpret_cast<int*>(statuses + tiles);
    scan_tiles<<<tiles, THREADS>>>(input, output, statuses, next_tile, N);
    cudaFree(statuses);
}
