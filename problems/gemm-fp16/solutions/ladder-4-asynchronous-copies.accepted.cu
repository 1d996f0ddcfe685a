// cp.async fills a ring of slices without passing through registers, so two slices are on their
// way while one is multiplied.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>
using namespace nvcuda::wmma;

constexpr int TILE_ROWS = 128, TILE_COLS = 128, DEPTH = 32; // a block's part of C, and step along K
constexpr int WARPS = 4, THREADS = 32 * WARPS;              // two down and two across
constexpr int SIDE = 4;                                     // of a warp's square of fragments
constexpr int STAGES = 3;                                   // slices in the ring

using Left = fragment<matrix_a, 16, 16, 16, half, row_major>;
using Right = fragment<matrix_b, 16, 16, 16, half, row_major>;
using Sums = fragment<accumulator, 16, 16, 16, float>;

// Eight neighbours in a row, which move in one instruction.
struct alignas(16) Chunk {
    half values[8];
};

__device__ Chunk blend(const float* sums, Chunk old, float alpha, float beta) {
#pragma unroll
    for (int e = 0; e < 8; e++) old.values[e] = alpha * sums[e] + beta * float(old.values[e]);
    return old;
}

// Updates 16 x 16 of C. wmma does not say which lane has which sum, so shared memory sorts them.
__device__ void update(half* corner, int N, const Sums& sums, float alpha, float beta) {
    __shared__ __align__(32) float sorted[WARPS][16][16];
    int warp = threadIdx.x / 32, r = threadIdx.x % 32 / 2, c = threadIdx.x % 2 * 8;
    store_matrix_sync(sorted[warp][0], sums, 16, mem_row_major);
    __syncwarp();
    Chunk* chunk = reinterpret_cast<Chunk*>(corner + r * N + c);
    *chunk = blend(&sorted[warp][r][c], *chunk, alpha, beta);
    __syncwarp();
}

// Adds a 64 x 64 x 16 product.
__device__ void multiply(Sums (&sums)[SIDE][SIDE], const half* A, int a_stride, const half* B,
                         int b_stride) {
    Left a[SIDE];
    Right b[SIDE];
#pragma unroll
    for (int i = 0; i < SIDE; i++) {
        load_matrix_sync(a[i], A + 16 * i * a_stride, a_stride);
        load_matrix_sync(b[i], B + 16 * i, b_stride);
    }
#pragma unroll
    for (int i = 0; i < SIDE; i++)
#pragma unroll
        for (int j = 0; j < SIDE; j++) mma_sync(sums[i][j], a[i], b[j], sums[i][j]);
}

// Eight more halves in each row put the rows of a fragment in different banks.
constexpr int A_STRIDE = DEPTH + 8, B_STRIDE = TILE_COLS + 8;
struct alignas(32) Slice {
    half a[TILE_ROWS][A_STRIDE], b[DEPTH][B_STRIDE];
};

// The block starts to copy HEIGHT x WIDTH of a matrix, 16 bytes at a time.
template <int HEIGHT, int WIDTH>
__device__ void copy(half (*to)[WIDTH + 8], const half* from, int stride) {
    constexpr int CHUNKS = WIDTH / 8;
#pragma unroll
    for (int i = 0; i < HEIGHT; i += THREADS / CHUNKS) {
        int r = i + threadIdx.x / CHUNKS, c = threadIdx.x % CHUNKS * 8;
        __pipeline_memcpy_async(&to[r][c], &from[r * stride + c], sizeof(Chunk));
    }
}

__global__ void __launch_bounds__(THREADS)
gemm(const half* A, const half* B, half* C, int N, int K, float alpha, float beta) {
    extern __shared__ Slice ring[];
    int top = blockIdx.y * TILE_ROWS, left = blockIdx.x * TILE_COLS;
    int warp = threadIdx.x / 32, y = warp / 2 * TILE_ROWS / 2, x = warp % 2 * TILE_COLS / 2;
    Sums sums[SIDE][SIDE];
#pragma unroll
    for (int i = 0; i < SIDE; i++)
#pragma unroll
        for (int j = 0; j < SIDE; j++) fill_fragment(sums[i][j], 0);

    // Past the end it commits an empty group, so that the wait below always counts the same.
    auto fetch = [&](int s) {
        if (int k = s * DEPTH; k < K) {
            copy<TILE_ROWS, DEPTH>(ring[s % STAGES].a, A + top * K + k, K);
            copy<DEPTH, TILE_COLS>(ring[s % STAGES].b, B + k * N + left, N);
        }
        __pipeline_commit();
    };
    fetch(0);
    fetch(1);
    for (int s = 0; s < K / DEPTH; s++) {
        // After the barrier slice s is whole, and slice s - 1 is free to be overwritten.
        __pipeline_wait_prior(1);
        __syncthreads();
        fetch(s + 2);
        const Slice& slice = ring[s % STAGES];
#pragma unroll
        for (int step = 0; step < DEPTH; step += 16)
            multiply(sums, &slice.a[y][step], A_STRIDE, &slice.b[step][x], B_STRIDE);
    }

#pragma unroll
    for (int i = 0; i < SIDE; i++)
#pragma unroll
        for (int j = 0; j < SIDE; j++)
            update(C + (top + y + 16 * i) * N + left + x + 16 * j, N, sums[i][j], alpha, beta);
}

static void launch(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                   float beta) {
    dim3 grid(N / TILE_COLS, M / TILE_ROWS);
    // A kernel has to ask before it may have more than 48 KiB of shared memory.
    cudaFuncSetAttribute(gemm, cudaFuncAttributeMaxDynamicSharedMemorySize, STAGES * sizeof(Slice));
    gemm<<<grid, THREADS, STAGES * sizeof(Slice)>>>(A, B, C, N, K, alpha, beta);
}

static int round_up(int size, int unit) { return (size + unit - 1) / unit * unit; }

static void copy_corner(half* to, int to_cols, const half* from, int from_cols, int rows) {
    cudaMemcpy2DAsync(to, to_cols * sizeof(half), from, from_cols * sizeof(half),
                      min(to_cols, from_cols) * sizeof(half), rows, cudaMemcpyDeviceToDevice);
}

static half* padded(const half* matrix, int rows, int cols, int new_rows, int new_cols) {
    half* copy;
    cudaMalloc(&copy, new_rows * new_cols * sizeof(half));
    cudaMemsetAsync(copy, 0, new_rows * new_cols * sizeof(half));
    copy_corner(copy, new_cols, matrix, cols, rows);
    return copy;
}

// The kernel takes only whole tiles. Other sizes go through copies that are padded with zeros.
extern "C" void solve(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                      float beta) {
    int m = round_up(M, TILE_ROWS), n = round_up(N, TILE_COLS), k = round_up(K, DEPTH);
    if (m == M && n == N && k == K) return launch(A, B, C, M, N, K, alpha, beta);
    half *a = padded(A, M, K, m, k), *b = padded(B, K, N, k, n), *c = padded(C, M, N, m, n);
    launch(a, b, c, m, n, k, alpha, beta);
    copy_corner(C, N, c, n, M);
    cudaFree(a), cudaFree(b), cudaFree(c);
}
