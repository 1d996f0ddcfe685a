// Tensor cores through wmma, with one fragment of C for each warp.
#include <mma.h>
using namespace nvcuda::wmma;

constexpr int EACH = 1, TILE = 32 * EACH, DEPTH = 32, PADDING = 0, THREADS = 128;

__global__ void gemm(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                     float beta) {
    __shared__ __align__(32) half a[TILE][DEPTH + PADDING], b[DEPTH][TILE + PADDING];
    __shared__ __align__(32) float c[TILE][TILE];
    int t = threadIdx.x, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int y = t / 64 * 16 * EACH, x = t / 32 % 2 * 16 * EACH;
    fragment<accumulator, 16, 16, 16, float> sums[EACH * EACH];
    for (auto& sum : sums) fill_fragment(sum, 0);
    for (int k = 0; k < K; k += DEPTH) {
        for (int i = t; i < TILE * DEPTH; i += THREADS) {
            int r = i / DEPTH, d = i % DEPTH, e = i / TILE, s = i % TILE;
            a[r][d] = top + r < M && k + d < K ? A[(top + r) * K + k + d] : half(0);
            b[e][s] = k + e < K && left + s < N ? B[(k + e) * N + left + s] : half(0);
        }
        __syncthreads();
        for (int d = 0; d < DEPTH; d += 16) {
            fragment<matrix_a, 16, 16, 16, half, row_major> rows[EACH];
            fragment<matrix_b, 16, 16, 16, half, row_major> columns[EACH];
            for (int i = 0; i < EACH; i++) {
                load_matrix_sync(rows[i], &a[y + 16 * i][d], DEPTH + PADDING);
                load_matrix_sync(columns[i], &b[d][x + 16 * i], TILE + PADDING);
            }
            for (int i = 0; i < EACH * EACH; i++) mma_sync(sums[i], rows[i / EACH], columns[i % EACH], sums[i]);
        }
        __syncthreads();
    }
    for (int i = 0; i < EACH * EACH; i++)
        store_matrix_sync(&c[y + i / EACH * 16][x + i % EACH * 16], sums[i], TILE, mem_row_major);
    __syncthreads();
    for (int i = t; i < TILE * TILE; i += THREADS) {
        int m = top + i / TILE, n = left + i % TILE;
        if (m < M && n < N)
            C[m * N + n] = __float2half(alpha * c[i / TILE][i % TILE] + beta * __half2float(C[m * N + n]));
    }
}

extern "C" void solve(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                      float beta) {
    gemm<<<dim3((N + TILE - 1) / TILE, (M + TILE - 1) / TILE), THREADS>>>(A, B, C, M, N, K, alpha, beta);
}
