// Merge path. The first n outputs are the first i of A and the first n - i of B, and a search finds
// i. One kernel does that for the edges of the tiles. In another, a block loads its tile's inputs,
// each thread searches again in shared memory, and then merges a short stretch serially.
#include <cuda_pipeline.h>

constexpr int THREADS = 256;
constexpr int ITEMS = 23; // odd, so that threads' stretches start in different banks
constexpr int TILE = THREADS * ITEMS;
constexpr int PROBES = 8; // lanes that share a search in global memory

// A search is a chain of cache misses, so each round cuts the range by PROBES, not by two. Probes
// of A fall on multiples of the stride, where other searches have been too.
__global__ void split(const float* A, const float* B, int M, int N, int* splits, int tiles) {
    int edge = (blockIdx.x * THREADS + threadIdx.x) / PROBES, probe = threadIdx.x % PROBES;
    int n = min(edge * TILE, M + N), taken = 0, stride = 1;
    while (stride * PROBES <= M) stride *= PROBES;
    for (; stride > 0; stride /= PROBES) {
        int i = taken + (probe + 1) * stride; // are at least this many from A?
        bool enough = i <= min(M, n) && (n - i >= N || A[i - 1] <= B[n - i]);
        unsigned votes = __ballot_sync(~0u, enough) >> (threadIdx.x % 32 - probe);
        taken += stride * __popc(votes % (1u << PROBES));
    }
    if (probe == 0 && edge <= tiles) splits[edge] = taken;
}

__global__ void __launch_bounds__(THREADS)
merge(const float* A, const float* B, float* C, int total, const int* splits) {
    // The tile's part of A, an infinity, its part of B, and infinities: no list ever runs out.
    __shared__ __align__(16) float staged[TILE + 2];
    int t = threadIdx.x, start = blockIdx.x * TILE, count = min(TILE, total - start);
    int first = splits[blockIdx.x], m = splits[blockIdx.x + 1] - first, n = count - m;
    A += first, B += start - first, C += start;
#pragma unroll
    for (int k = 0; k < ITEMS; k++) {
        int i = k * THREADS + t;
        if (i < count)
            __pipeline_memcpy_async(&staged[i + (i >= m)], i < m ? A + i : B + (i - m), 4);
    }
    __pipeline_commit();
    if (t == 0) staged[m] = staged[count + 1] = INFINITY;
    __pipeline_wait_prior(0);
    __syncthreads();

    int before = min(t * ITEMS, count), i = max(0, before - n);
    for (int high = min(before, m); i < high;) {
        int middle = (i + high) / 2;
        if (staged[middle] <= staged[m + before - middle]) i = middle + 1;
        else high = middle;
    }
    int j = m + 1 + before - i;
    float a = staged[i], b = staged[j], merged[ITEMS];
#pragma unroll
    for (int k = 0; k < ITEMS; k++) {
        bool from_a = a <= b;
        merged[k] = from_a ? a : b;
        if (from_a) i = min(i + 1, m); // only a thread past the last output gets that far
        else j++;
        float next = staged[from_a ? i : j];
        if (from_a) a = next;
        else b = next;
    }
    __syncthreads();

    // Back through shared memory, so that the stores are coalesced.
#pragma unroll
    for (int k = 0; k < ITEMS; k++) staged[t * ITEMS + k] = merged[k];
    __syncthreads();
    for (int quad = t; quad < count / 4; quad += THREADS)
        reinterpret_cast<float4*>(C)[quad] = reinterpret_cast<float4*>(staged)[quad];
    if (t < count % 4) C[count - 1 - t] = staged[count - 1 - t];
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
    int tiles = (M + N + TILE - 1) / TILE, *splits;
    cudaMalloc(&splits, (tiles + 1) * sizeof(int));
    split<<<tiles * PROBES / THREADS + 1, THREADS>>>(A, B, M, N, splits, tiles);
    merge<<<tiles, THREADS>>>(A, B, C, M + N, splits);
    cudaFree(splits);
}
