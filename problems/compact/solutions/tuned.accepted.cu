// One pass, with decoupled look-back: each element is read once, and each kept one written once.
//
// A warp packs the survivors of its stretch into shared memory, which needs nothing from other
// blocks. The block then publishes its count, adds up those of the tiles before it, and copies out.
constexpr int THREADS = 256;
constexpr int WARPS = THREADS / 32;
constexpr int ROWS = 32; // of 32 elements, for each warp
constexpr int TILE = THREADS * ROWS;

// A tile's status is 0 until it holds a count: of the tile alone, or of all up to its end. The flag
// and the count share one word, so they arrive together, with no fence.
constexpr unsigned ALONE = 1u << 30, INCLUSIVE = 1u << 31, COUNT = ALONE - 1;

__device__ int warp_sum(int value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

// One warp publishes a tile's count, and returns that of all earlier tiles, read 32 at a time.
__device__ int look_back(volatile unsigned* status, int tile, int count) {
    int lane = threadIdx.x, before = 0;
    if (lane == 0) status[tile] = ALONE | count;
    for (int other = tile - 1 - lane;; other -= 32) {
        unsigned word;
        do word = other >= 0 ? unsigned(status[other]) : INCLUSIVE;
        while (__any_sync(~0u, word == 0));
        unsigned inclusive = __ballot_sync(~0u, word & INCLUSIVE);
        before += warp_sum(inclusive & ((1u << lane) - 1) ? 0 : word & COUNT);
        if (inclusive) break;
    }
    if (lane == 0) status[tile] = INCLUSIVE | (before + count);
    return before;
}

__global__ void __launch_bounds__(THREADS)
compact(const float* __restrict__ A, int N, float* out, unsigned* tickets, unsigned* status) {
    __shared__ float packed[WARPS][32 * ROWS];
    __shared__ int counts[WARPS], tile, earlier_tiles;
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;

    // Tiles go out in the order in which blocks start, so a block waits only for running ones.
    if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
    __syncthreads();

    int first = tile * TILE + warp * 32 * ROWS + lane;
    float v[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++) v[row] = 32 * row < N - first ? A[first + 32 * row] : 0;

    int count = 0;
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        unsigned kept = __ballot_sync(~0u, v[row] > 0);
        if (v[row] > 0) packed[warp][count + __popc(kept & ((1u << lane) - 1))] = v[row];
        count += __popc(kept);
    }
    if (lane == 0) counts[warp] = count;
    __syncthreads();

    if (warp == 0) {
        int before = look_back(status, tile, warp_sum(lane < WARPS ? counts[lane] : 0));
        if (lane == 0) earlier_tiles = before;
    }
    int earlier_warps = warp_sum(lane < warp ? counts[lane] : 0);
    __syncthreads();

    // Starting below 0 gives each lane the same word of every 128-byte line.
    int start = earlier_tiles + earlier_warps;
    for (int i = lane - start % 32; i < count; i += 32)
        if (i >= 0) out[start + i] = packed[warp][i];
}

extern "C" void solve(const float* A, int N, float* out) {
    int tiles = (N + TILE - 1) / TILE;
    unsigned* scratch;
    cudaMalloc(&scratch, (tiles + 1) * sizeof(unsigned));
    cudaMemsetAsync(scratch, 0, (tiles + 1) * sizeof(unsigned));
    compact<<<tiles, THREADS>>>(A, N, out, scratch + tiles, scratch);
    cudaFree(scratch);
}
