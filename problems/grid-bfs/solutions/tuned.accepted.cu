// Thousands of levels of about a thousand cells each are a matter of latency. So one block runs the
// whole search, with the maze as a bitmap in shared memory and one barrier for each level.
//
// A bit is set while its cell is free and unvisited, so one atomicAnd both tests and claims it. A
// border of clear bits replaces the checks at the edges.
constexpr int THREADS = 1024;
constexpr int QUEUE = 4096; // cells of a level in shared memory; any more go to global memory

// A warp packs each word. Cell (r, c) is bit (r + 1) * 32 * pitch + c.
__global__ void pack(const int* grid, unsigned* bitmap, int rows, int cols, int pitch, int words) {
    int word = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    int r = word / pitch - 1, c = word % pitch * 32 + lane;
    unsigned bits = __ballot_sync(~0u, r >= 0 && r < rows && c < cols && !grid[r * cols + c]);
    if (lane == 0 && word < words) bitmap[word] = bits;
}

// The bitmap stays in global memory unless it FITS in shared memory.
template <bool FITS>
__global__ void __launch_bounds__(THREADS)
search(unsigned* bitmap, int pitch, int words, int start, int end, int* overflow, int* result) {
    extern __shared__ unsigned copy[];
    __shared__ int queues[2][QUEUE];
    __shared__ int counts[3]; // one is read, one is added to, and one is cleared
    int t = threadIdx.x, lane = t % 32;
    unsigned* open = FITS ? copy : bitmap;
    if (FITS)
        for (int i = t; i < words; i += THREADS) copy[i] = bitmap[i];
    if (t < 3) counts[t] = t == 0;
    __syncthreads();
    if (t == 0) queues[0][0] = start, open[start / 32] &= ~(1u << start % 32), *result = -1;
    __syncthreads();

    for (int level = 0, now = 0;; level++) {
        int count = counts[now], side = level % 2;
        if (count == 0) return;
        now = now == 2 ? 0 : now + 1;
        if (t == 0) counts[now == 2 ? 0 : now + 1] = 0;

        bool arrived = false;
        for (int i = t; i - lane < count; i += THREADS) {
            unsigned cell = i >= count  ? start
                            : i < QUEUE ? queues[side][i]
                                        : overflow[2 * i + side];
            if (cell == end) arrived = true, *result = level;
            unsigned around[4] = {cell - 1, cell + 1, cell - 32 * pitch, cell + 32 * pitch};
            bool won[4];
#pragma unroll
            for (int j = 0; j < 4; j++) {
                unsigned bit = 1u << around[j] % 32;
                won[j] = i < count && atomicAnd(&open[around[j] / 32], ~bit) & bit;
            }

            // One atomic makes room for the whole warp.
            int place = 0, total = 0;
#pragma unroll
            for (int j = 0; j < 4; j++) {
                unsigned winners = __ballot_sync(~0u, won[j]);
                place += __popc(winners & ((1u << lane) - 1)), total += __popc(winners);
            }
            place += __shfl_sync(~0u, lane == 0 ? atomicAdd(&counts[now], total) : 0, 0);
#pragma unroll
            for (int j = 0; j < 4; j++) {
                if (won[j] && place < QUEUE) queues[!side][place] = around[j];
                if (won[j] && place >= QUEUE) overflow[2 * place + !side] = around[j];
                place += won[j];
            }
        }
        if (__syncthreads_or(arrived)) return;
    }
}

extern "C" void solve(const int* grid, int* result, int rows, int cols, int start_row,
                      int start_col, int end_row, int end_col) {
    // An odd pitch puts the cells of a column in different banks.
    int pitch = (cols / 32 + 1) | 1, words = (rows + 2) * pitch, bytes = words * sizeof(unsigned);
    auto cell = [&](int r, int c) { return (r + 1) * 32 * pitch + c; };
    unsigned* bitmap;
    int *overflow, room;
    cudaMalloc(&bitmap, bytes);
    cudaMalloc(&overflow, 2 * rows * cols * sizeof(int));
    cudaDeviceGetAttribute(&room, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
    bool fits = bytes + 2 * QUEUE * sizeof(int) + 1024 <= room;
    auto kernel = fits ? search<true> : search<false>;
    if (fits) cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);

    pack<<<(words + 7) / 8, 256>>>(grid, bitmap, rows, cols, pitch, words);
    kernel<<<1, THREADS, fits ? bytes : 0>>>(bitmap, pitch, words, cell(start_row, start_col),
                                             cell(end_row, end_col), overflow, result);
    cudaFree(bitmap), cudaFree(overflow);
}
