// Radix sort in the "onesweep" form: one kernel counts all four bytes of every key, and then each
// byte takes one stable pass that reads and writes the pairs once.
//
// In a pass, a block sorts its tile by the digit in shared memory, so that it writes runs of
// neighbours. Where each run goes, it learns by looking back at the counts of the tiles before it.
constexpr int DIGITS = 256, PASSES = 4;
constexpr int THREADS = 256, BLOCKS_PER_SM = 4;
constexpr int WARPS = THREADS / 32;
constexpr int ROWS = 18; // of 32 pairs, for each warp
constexpr int TILE = THREADS * ROWS;
constexpr int WINDOW = 4; // tiles that a look-back reads at once
constexpr int COUNT_THREADS = 1024, COUNT_LOADS = 4;

// A status is 0 until it holds a digit's count: in one tile alone, or in all up to its end. The
// flag and the count share one word, so they arrive together, with no fence.
constexpr unsigned ALONE = 1u << 30, INCLUSIVE = 1u << 31, COUNT = ALONE - 1;

// What a pass needs in global memory, all zero at first.
struct Counters {
    unsigned totals[DIGITS], tickets;
};

__device__ unsigned digit_of(unsigned key, int pass) { return key >> 8 * pass & (DIGITS - 1); }

// Also clears the statuses, which saves a launch.
__global__ void __launch_bounds__(COUNT_THREADS)
count_digits(const unsigned* __restrict__ keys, int N, Counters* counters, unsigned* status,
             int statuses) {
    __shared__ unsigned counts[PASSES][DIGITS];
    static_assert(COUNT_THREADS == PASSES * DIGITS);
    int t = threadIdx.x, first = blockIdx.x * COUNT_THREADS + t, stride = gridDim.x * COUNT_THREADS;
    counts[t / DIGITS][t % DIGITS] = 0;
    for (int i = first; i < statuses; i += stride) status[i] = 0;
    __syncthreads();

    auto tally = [&](unsigned key) {
        for (int pass = 0; pass < PASSES; pass++) atomicAdd(&counts[pass][digit_of(key, pass)], 1);
    };
    for (int i = first; i < N / 4; i += COUNT_LOADS * stride) {
        uint4 v[COUNT_LOADS];
#pragma unroll
        for (int j = 0; j < COUNT_LOADS; j++)
            if (i + j * stride < N / 4) v[j] = reinterpret_cast<const uint4*>(keys)[i + j * stride];
#pragma unroll
        for (int j = 0; j < COUNT_LOADS; j++)
            if (i + j * stride < N / 4) tally(v[j].x), tally(v[j].y), tally(v[j].z), tally(v[j].w);
    }
    if (first < N % 4) tally(keys[N - 1 - first]);
    __syncthreads();
    atomicAdd(&counters[t / DIGITS].totals[t % DIGITS], counts[t / DIGITS][t % DIGITS]);
}

// The lanes that hold the same digit. Eight ballots are faster than __match_any_sync, whose time
// grows with the number of different values.
__device__ unsigned peers_of(unsigned digit) {
    unsigned peers = ~0u;
#pragma unroll
    for (int bit = 1; bit < DIGITS; bit *= 2) {
        // In C++, the compiler would test each bit twice.
        asm volatile("{ .reg .pred set; .reg .b32 votes;"
                     "  and.b32 votes, %1, %2; setp.ne.u32 set, votes, 0;"
                     "  vote.sync.ballot.b32 votes, set, -1;"
                     "  @!set not.b32 votes, votes;"
                     "  and.b32 %0, %0, votes; }"
                     : "+r"(peers) : "r"(digit), "r"(bit));
    }
    return peers;
}

// Gives each lane the next place for its digit, in the order of the lanes.
__device__ unsigned take_place(unsigned* places, unsigned digit) {
    unsigned peers = peers_of(digit), lane = threadIdx.x % 32;
    unsigned place = places[digit] + __popc(peers & ((1u << lane) - 1));
    __syncwarp();
    if (peers >> lane == 1) places[digit] = place + 1;
    __syncwarp();
    return place;
}

// Returns the sums of x and of y over the lower threads, for the first DIGITS threads.
__device__ uint2 scan_digits(uint2 own) {
    __shared__ uint2 warp_totals[WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    uint2 sum = own;
    for (int offset = 1; offset < 32; offset *= 2) {
        unsigned x = __shfl_up_sync(~0u, sum.x, offset), y = __shfl_up_sync(~0u, sum.y, offset);
        if (lane >= offset) sum.x += x, sum.y += y;
    }
    if (lane == 31) warp_totals[warp] = sum;
    __syncthreads();
    for (int w = 0; w < DIGITS / 32 - 1; w++)
        if (w < warp) sum.x += warp_totals[w].x, sum.y += warp_totals[w].y;
    return {sum.x - own.x, sum.y - own.y};
}

// Counts one digit in the tiles before this one. `status` points to that digit's column.
__device__ unsigned look_back(const volatile unsigned* status, int tile) {
    unsigned before = 0;
    for (int other = tile - 1;;) {
        unsigned words[WINDOW];
#pragma unroll
        for (int j = 0; j < WINDOW; j++)
            words[j] = other >= j ? unsigned(status[(other - j) * DIGITS]) : INCLUSIVE;
#pragma unroll
        for (int j = 0; j < WINDOW; j++) {
            if (words[j] == 0) break;
            before += words[j] & COUNT, other--;
            if (words[j] & INCLUSIVE) return before;
        }
    }
}

template <int PASS>
__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
deal(const unsigned* __restrict__ from, const int* __restrict__ from_values, unsigned* to,
     int* to_values, int N, Counters* counters, volatile unsigned* status) {
    __shared__ uint2 sorted[TILE];
    __shared__ unsigned places[WARPS][DIGITS]; // each warp's counts, and then its next places
    __shared__ int shifts[DIGITS];             // from a place in the tile to one in the output
    __shared__ int ticket;
    int t = threadIdx.x, lane = t % 32, warp = t / 32;

    // Tiles go out in the order in which blocks start, so a block waits only for running ones.
    if (t == 0) ticket = atomicAdd(&counters->tickets, 1);
    for (int digit = lane; digit < DIGITS; digit += 32) places[warp][digit] = 0;
    uint2 own = {0, t < DIGITS ? counters->totals[t] : 0}; // digit t, in the tile and in all
    __syncthreads();

    // The last tile is padded with the greatest key, which a stable pass leaves at its end.
    int tile = ticket, first = tile * TILE + warp * 32 * ROWS + lane;
    unsigned keys[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        keys[row] = 32 * row < N - first ? from[first + 32 * row] : ~0u;
#pragma unroll
    for (int row = 0; row < ROWS; row++) atomicAdd(&places[warp][digit_of(keys[row], PASS)], 1);
    int values[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        values[row] = 32 * row < N - first ? from_values[first + 32 * row] : 0;
    __syncthreads();

    // Publish the counts before the slow part, so that they are there when later tiles look.
    if (t < DIGITS) {
        for (int w = 0; w < WARPS; w++) own.x += places[w][t];
        status[tile * DIGITS + t] = ALONE | own.x;
    }
    uint2 start = scan_digits(own);
    if (t < DIGITS) {
        for (unsigned w = 0, place = start.x; w < WARPS; w++) {
            unsigned count = places[w][t];
            places[w][t] = place;
            place += count;
        }
    }
    __syncthreads();

#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        unsigned place = take_place(places[warp], digit_of(keys[row], PASS));
        sorted[place] = make_uint2(keys[row], values[row]);
    }

    if (t < DIGITS) {
        unsigned before = look_back(status + t, tile);
        status[tile * DIGITS + t] = INCLUSIVE | (before + own.x);
        shifts[t] = start.y + before - start.x;
    }
    __syncthreads();

#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        int i = row * THREADS + t;
        auto [key, value] = sorted[i];
        int place = i + shifts[digit_of(key, PASS)];
        if (place < N) to[place] = key, to_values[place] = value;
    }
}

extern "C" void solve(const unsigned int* keys, const int* values, unsigned int* sorted_keys,
                      int* sorted_values, int N) {
    int tiles = (N + TILE - 1) / TILE, statuses = tiles * DIGITS, multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    unsigned *spare, *status;
    int* spare_values;
    Counters* counters;
    cudaMalloc(&spare, N * sizeof(unsigned));
    cudaMalloc(&spare_values, N * sizeof(int));
    cudaMalloc(&status, PASSES * statuses * sizeof(unsigned));
    cudaMalloc(&counters, PASSES * sizeof(Counters));
    cudaMemsetAsync(counters, 0, PASSES * sizeof(Counters));

    int blocks = min(2 * multiprocessors, tiles);
    count_digits<<<blocks, COUNT_THREADS>>>(keys, N, counters, status, PASSES * statuses);
    deal<0><<<tiles, THREADS>>>(keys, values, spare, spare_values, N, counters, status);
    deal<1><<<tiles, THREADS>>>(spare, spare_values, sorted_keys, sorted_values, N, counters + 1,
                                status + statuses);
    deal<2><<<tiles, THREADS>>>(sorted_keys, sorted_values, spare, spare_values, N, counters + 2,
                                status + 2 * statuses);
    deal<3><<<tiles, THREADS>>>(spare, spare_values, sorted_keys, sorted_values, N, counters + 3,
                                status + 3 * statuses);
    cudaFree(spare), cudaFree(spare_values), cudaFree(status), cudaFree(counters);
}
