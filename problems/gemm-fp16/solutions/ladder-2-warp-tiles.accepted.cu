// Each warp keeps 64 x 64 sums, so every fragment that it loads serves four products.
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda::wmma;

constexpr int TILE_ROWS = 128, TILE_COLS = 128, DEPTH = 16; // a block's part of C, and step along K
constexpr int WARPS = 4, THREADS = 32 * WARPS;              // two down and two across
constexpr int SIDE = 4;                                     // of a warp's square of fragments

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

__global__ void __launch_bounds__(THREADS)
gemm(const half* A, const half* B, half* C, int N, int K, float alpha, float beta) {
    int top = blockIdx.y * TILE_ROWS, left = blockIdx.x * TILE_COLS;
    int warp = threadIdx.x / 32, y = warp / 2 * TILE_ROWS / 2, x = warp % 2 * TILE_COLS / 2;
    Sums sums[SIDE][SIDE];
#pragma unroll
    for (int i = 0; i < SIDE; i++)
#pragma unroll
        for (int j = 0; j < SIDE; j++) fill_fragment(sums[i][j], 0);

    for (int k = 0; k < K; k += DEPTH)
        multiply(sums, A + (top + y) * K + k, K, B + k * N + left + x, N);

#pragma unroll
    for (int i = 0; i < SIDE; i++)
#pragma unroll
        for (int j = 0; j < SIDE; j++)
            update(C + (top + y + 16 * i) * N + left + x + 16 * j, N, sums[i][j], alpha, beta);
}

static void launch(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                   float beta) {
    dim3 grid(N / TILE_COLS, M / TILE_ROWS);
    gemm<<<grid, THREADS>>>(A, B, C, N, K, alpha, beta);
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
