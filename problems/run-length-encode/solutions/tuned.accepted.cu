// A compaction of the runs' last elements, in one pass with decoupled look-back.
//
// A warp packs the value and the end of each run that ends in its stretch into shared memory. A
// length is the difference of two neighbouring ends, so a stretch needs two numbers from those
// before it: how many runs ended there, and where the last of them did.
constexpr int THREADS = 256;
constexpr int WARPS = THREADS / 32;
constexpr int ROWS = 24; // of 32 elements, for each warp
constexpr int TILE = THREADS * ROWS;

struct Runs {
    int count, end; // one past the last run's last element, or 0 if there is no run
};

__device__ Runs join(Runs a, Runs b) { return {a.count + b.count, max(a.end, b.end)}; }

__device__ Runs warp_join(Runs r) {
    for (int mask = 16; mask > 0; mask /= 2)
        r = join(r, {__shfl_xor_sync(~0u, r.count, mask), __shfl_xor_sync(~0u, r.end, mask)});
    return r;
}

// A tile's status is 0 until it holds runs: of the tile alone, or of all up to its end. The flag
// and both numbers share one word, so they arrive together, with no fence.
using Word = unsigned long long;
constexpr Word ALONE = Word(1) << 62, INCLUSIVE = Word(1) << 63;

__device__ Word pack(Runs r) { return Word(r.count) << 32 | r.end; }
__device__ Runs unpack(Word word) { return {int(word % ALONE >> 32), int(word)}; }

// One warp publishes a tile's runs, and returns those of all earlier tiles, read 32 at a time.
__device__ Runs look_back(volatile Word* status, int tile, Runs own) {
    int lane = threadIdx.x;
    if (lane == 0) status[tile] = ALONE | pack(own);
    Runs before = {};
    for (int other = tile - 1 - lane;; other -= 32) {
        Word word;
        do word = other >= 0 ? Word(status[other]) : INCLUSIVE;
        while (__any_sync(~0u, word == 0));
        unsigned inclusive = __ballot_sync(~0u, word >= INCLUSIVE);
        before = join(before, warp_join(unpack(inclusive & ((1u << lane) - 1) ? 0 : word)));
        if (inclusive) break;
    }
    if (lane == 0) status[tile] = INCLUSIVE | pack(join(before, own));
    return before;
}

__global__ void __launch_bounds__(THREADS)
encode(const int* __restrict__ input, int* values, int* lengths, int* total, int N, Word* tickets,
       Word* status) {
    __shared__ int packed[WARPS][32 * ROWS], tile;
    __shared__ short ends[WARPS][32 * ROWS]; // from the start of the warp's stretch
    __shared__ Runs warp_runs[WARPS], earlier_tiles;
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;

    // Tiles go out in the order in which blocks start, so a block waits only for running ones.
    if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
    __syncthreads();

    // Past the end comes a value unlike the last, which closes the last run and is never closed.
    int first = tile * TILE + warp * 32 * ROWS, v[ROWS + 1];
    int left = N - first - lane, beyond = left <= 32 * ROWS ? ~input[N - 1] : 0;
#pragma unroll
    for (int row = 0; row <= ROWS; row++)
        v[row] = 32 * row < left ? input[first + lane + 32 * row] : beyond;

    int count = 0;
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        bool last = v[row] != __shfl_sync(~0u, lane == 0 ? v[row + 1] : v[row], lane + 1);
        unsigned lasts = __ballot_sync(~0u, last);
        int place = count + __popc(lasts & ((1u << lane) - 1));
        if (last) packed[warp][place] = v[row], ends[warp][place] = 32 * row + lane + 1;
        count += __popc(lasts);
    }
    __syncwarp();
    if (lane == 0) warp_runs[warp] = {count, count ? first + ends[warp][count - 1] : 0};
    __syncthreads();

    if (warp == 0) {
        Runs own = warp_join(lane < WARPS ? warp_runs[lane] : Runs{});
        Runs before = look_back(status, tile, own);
        if (lane == 0) earlier_tiles = before;
        if (lane == 0 && tile == gridDim.x - 1) *total = before.count + own.count;
    }
    Runs earlier_warps = warp_join(lane < warp ? warp_runs[lane] : Runs{});
    __syncthreads();

    // Starting below 0 gives each lane the same word of every 128-byte line.
    Runs before = join(earlier_tiles, earlier_warps);
    for (int i = lane - before.count % 32; i < count; i += 32) {
        if (i < 0) continue;
        values[before.count + i] = packed[warp][i];
        lengths[before.count + i] = ends[warp][i] - (i ? ends[warp][i - 1] : before.end - first);
    }
}

extern "C" void solve(const int* input, int* values, int* lengths, int* count, int N) {
    int tiles = (N + TILE - 1) / TILE;
    Word* scratch;
    cudaMalloc(&scratch, (tiles + 1) * sizeof(Word));
    cudaMemsetAsync(scratch, 0, (tiles + 1) * sizeof(Word));
    encode<<<tiles, THREADS>>>(input, values, lengths, count, N, scratch + tiles, scratch);
    cudaFree(scratch);
}
