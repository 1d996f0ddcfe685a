// One cooperative kernel runs every level, with sets of vertices as bitmaps.
//
// An edge then tests a bit in an array small enough for the caches. There is no queue to append to,
// and a level's vertices come in order, so their edges are read in order too. A warp takes the 32
// vertices of a word, and deals all their edges out to its lanes, whatever the degrees.
#include <cooperative_groups.h>

constexpr int THREADS = 1024;
constexpr int LOADS = 8;

// Sets the bit of every target of the warp's edges. Each lane brings `degree` edges from `start`.
__device__ void expand(int start, int degree, const int* __restrict__ targets, unsigned* reached) {
    int lane = threadIdx.x % 32, through = degree;
    for (int offset = 1; offset < 32; offset *= 2) {
        int below = __shfl_up_sync(~0u, through, offset);
        if (lane >= offset) through += below;
    }
    int total = __shfl_sync(~0u, through, 31), shift = start - (through - degree);
    for (int first = 0; first < total; first += 32 * LOADS) {
        int target[LOADS];
#pragma unroll
        for (int j = 0; j < LOADS; j++) {
            target[j] = -1;
            if (first + 32 * j >= total) continue;
            int edge = first + 32 * j + lane, owner = 0;
            for (int step = 16; step > 0; step /= 2)
                if (__shfl_sync(~0u, through, owner + step - 1) <= edge) owner += step;
            int at = edge + __shfl_sync(~0u, shift, owner);
            if (edge < total) target[j] = __ldcs(targets + at);
        }
        // Bits are only ever set, so a stale word from L1 costs no more than a needless atomic.
        unsigned word[LOADS];
#pragma unroll
        for (int j = 0; j < LOADS; j++)
            word[j] = target[j] < 0 ? ~0u : __ldca(reached + target[j] / 32);
#pragma unroll
        for (int j = 0; j < LOADS; j++) {
            unsigned bit = 1u << (target[j] & 31);
            if (!(word[j] & bit)) atomicOr(reached + target[j] / 32, bit);
        }
    }
}

// A level reads one bitmap of reached vertices and adds to the other. Its frontier is whatever has
// been reached and is not yet done. `busy` holds the last even and odd levels that had a frontier.
__global__ void __launch_bounds__(THREADS, 1)
search(const int* __restrict__ offsets, const int* __restrict__ targets, int* distances, int V,
       int source, unsigned* reached, unsigned* next, unsigned* done, volatile int* busy) {
    auto grid = cooperative_groups::this_grid();
    int thread = blockIdx.x * THREADS + threadIdx.x, threads = gridDim.x * THREADS;
    int lane = thread % 32, warps = threads / 32, words = (V + 31) / 32;
    for (int v = thread; v < V; v += threads) distances[v] = -1;
    for (int w = thread; w < words; w += threads)
        reached[w] = w == source / 32 ? 1u << source % 32 : 0, next[w] = done[w] = 0;
    if (thread < 2) busy[thread] = -1;
    grid.sync();

    for (int level = 0;; level++) {
        bool worked = false;
        for (int first = thread / 32; first < words; first += threads) {
            int w = first + lane * warps;
            unsigned frontier = w < words ? reached[w] & ~done[w] : 0;
            if (frontier) done[w] |= frontier, atomicOr(next + w, frontier);
            for (unsigned rest = __ballot_sync(~0u, frontier); rest; rest &= rest - 1) {
                int holder = __ffs(rest) - 1, v = 32 * (first + holder * warps) + lane;
                int start = 0, degree = 0;
                if (__shfl_sync(~0u, frontier, holder) >> lane & 1)
                    distances[v] = level, start = offsets[v], degree = offsets[v + 1] - start;
                expand(start, degree, targets, next);
                worked = true;
            }
        }
        if (__syncthreads_or(worked) && threadIdx.x == 0) busy[level % 2] = level;
        grid.sync();
        if (__syncthreads_or(threadIdx.x == 0 && busy[level % 2] != level)) return;
        unsigned* old = reached;
        reached = next, next = old;
    }
}

extern "C" void solve(const int* offsets, const int* targets, int* distances, int V, int E,
                      int source) {
    int multiprocessors, resident, words = (V + 31) / 32;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, search, THREADS, 0);
    int blocks = min(multiprocessors * resident, (V + THREADS - 1) / THREADS);

    unsigned* reached;
    cudaMalloc(&reached, (3 * words + 2) * sizeof(unsigned));
    unsigned *next = reached + words, *done = next + words, *busy = done + words;
    void* arguments[] = {&offsets, &targets, &distances, &V, &source,
                         &reached, &next, &done, &busy};
    cudaLaunchCooperativeKernel(search, blocks, THREADS, arguments);
    cudaFree(reached);
}
