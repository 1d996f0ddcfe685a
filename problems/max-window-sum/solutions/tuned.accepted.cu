// The window that ends at i sums to d[0] + ... + d[i], where d[i] = input[i] - input[i - w], so the
// answer is the greatest prefix sum of d. That is a reduction: a stretch is summed up by its total
// and its best prefix, and no block waits for another. The lagging read hits in a cache.
#include <limits.h>

constexpr int THREADS = 256;
constexpr int ROWS = 4; // of 32 int4s, for each warp
constexpr int TILE = 4 * THREADS * ROWS;
constexpr int FINAL_THREADS = 1024, FINAL_LOADS = 12;
constexpr int NONE = INT_MIN / 2; // stays below every window, whatever total is added to it

struct __align__(8) Stretch {
    int total, best;
};

__device__ Stretch join(Stretch a, Stretch b) {
    return {a.total + b.total, max(a.best, a.total + b.best)};
}

// Joins the lanes' stretches in order. Lane 0 gets the result.
__device__ Stretch warp_join(Stretch s) {
    for (int offset = 1; offset < 32; offset *= 2) {
        auto above = [&](int value) { return __shfl_down_sync(~0u, value, offset); };
        s = join(s, {above(s.total), above(s.best)});
    }
    return s;
}

// Joins the stretches in lane 0 of each warp. Thread 0 gets the result.
__device__ Stretch block_join(Stretch s) {
    __shared__ Stretch warps[32];
    int t = threadIdx.x;
    if (t % 32 == 0) warps[t / 32] = s;
    __syncthreads();
    return t < 32 ? warp_join(t < blockDim.x / 32 ? warps[t] : Stretch{0, NONE}) : s;
}

// An inner tile has a whole window ending at each of its elements, and so needs no checks.
template <bool INNER>
__device__ Stretch reduce_rows(const int* __restrict__ input, int first, int N, int w) {
    auto load = [&](int i, bool aligned) {
        if (INNER && aligned) return *reinterpret_cast<const int4*>(input + i);
        auto at = [&](int k) { return INNER || (k >= 0 && k < N) ? input[k] : 0; };
        return make_int4(at(i), at(i + 1), at(i + 2), at(i + 3));
    };
    int4 entering[ROWS], leaving[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++) entering[row] = load(first + 128 * row, true);
#pragma unroll
    for (int row = 0; row < ROWS; row++) leaving[row] = load(first + 128 * row - w, w % 4 == 0);

    Stretch all = {0, NONE};
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        int4 a = entering[row], b = leaving[row];
        int d[4] = {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
        Stretch own = {0, NONE};
        for (int k = 0, i = first + 128 * row; k < 4; k++, i++) {
            own.total += d[k];
            if (INNER || (i >= w - 1 && i < N)) own.best = max(own.best, own.total);
        }
        all = join(all, warp_join(own));
    }
    return all;
}

__global__ void __launch_bounds__(THREADS)
reduce_tiles(const int* __restrict__ input, Stretch* tiles, int N, int w) {
    int start = blockIdx.x * TILE;
    int first = start + 4 * (threadIdx.x / 32 * 32 * ROWS + threadIdx.x % 32);
    bool inner = start >= w && start + TILE <= N;
    Stretch s = block_join(inner ? reduce_rows<true>(input, first, N, w)
                                 : reduce_rows<false>(input, first, N, w));
    if (threadIdx.x == 0) tiles[blockIdx.x] = s;
}

__global__ void __launch_bounds__(FINAL_THREADS)
finish(const Stretch* tiles, int count, int* output) {
    int each = (count + FINAL_THREADS - 1) / FINAL_THREADS;
    int first = threadIdx.x * each, end = min(first + each, count);
    Stretch s = {0, NONE};
    for (int i = first; i < end; i += FINAL_LOADS) {
        Stretch next[FINAL_LOADS];
#pragma unroll
        for (int j = 0; j < FINAL_LOADS; j++)
            next[j] = i + j < end ? tiles[i + j] : Stretch{0, NONE};
#pragma unroll
        for (int j = 0; j < FINAL_LOADS; j++) s = join(s, next[j]);
    }
    s = block_join(warp_join(s));
    if (threadIdx.x == 0) *output = s.best;
}

extern "C" void solve(const int* input, int* output, int N, int window_size) {
    int count = (N + TILE - 1) / TILE;
    Stretch* tiles;
    cudaMalloc(&tiles, count * sizeof(Stretch));
    reduce_tiles<<<count, THREADS>>>(input, tiles, N, window_size);
    finish<<<1, FINAL_THREADS>>>(tiles, count, output);
    cudaFree(tiles);
}
