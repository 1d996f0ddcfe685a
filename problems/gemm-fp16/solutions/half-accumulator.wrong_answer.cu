// Keeps the running sum in half precision.
#include <cuda_fp16.h>

__global__ void gemm(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                     float beta) {
    int n = blockIdx.x * blockDim.x + threadIdx.x;
    int m = blockIdx.y * blockDim.y + threadIdx.y;
    if (m >= M || n >= N) return;
    half sum = __float2half(0);
    for (int k = 0; k < K; k++) sum = __hfma(A[m * K + k], B[k * N + n], sum);
    C[m * N + n] = __float2half(alpha * __half2float(sum) + beta * __half2float(C[m * N + n]));
}

extern "C" void solve(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                      float beta) {
    gemm<<<dim3((N + 31) / 32, (M + 7) / 8), dim3(32, 8)>>>(A, B, C, M, N, K, alpha, beta);
}
