// Tiles of 16 x 16 in shared memory, and no tensor cores.
#include <cuda_fp16.h>

__global__ void gemm(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                     float beta) {
    __shared__ float a[16][16], b[16][16];
    int x = threadIdx.x, y = threadIdx.y, n = blockIdx.x * 16 + x, m = blockIdx.y * 16 + y;
    float sum = 0;
    for (int k = 0; k < K; k += 16) {
        a[y][x] = m < M && k + x < K ? __half2float(A[m * K + k + x]) : 0;
        b[y][x] = n < N && k + y < K ? __half2float(B[(k + y) * N + n]) : 0;
        __syncthreads();
        for (int j = 0; j < 16; j++) sum += a[y][j] * b[j][x];
        __syncthreads();
    }
    if (m < M && n < N) C[m * N + n] = __float2half(alpha * sum + beta * __half2float(C[m * N + n]));
}

extern "C" void solve(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                      float beta) {
    gemm<<<dim3((N + 15) / 16, (M + 15) / 16), dim3(16, 16)>>>(A, B, C, M, N, K, alpha, beta);
}
