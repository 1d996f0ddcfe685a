// Keeps the running sum in half precision.
#include <cuda_fp16.h>

__global__ void multiply(const half* A, const half* B, half* C, int M, int N, int K) {
    int n = blockIdx.x * blockDim.x + threadIdx.x;
    int m = blockIdx.y * blockDim.y + threadIdx.y;
    if (m >= M || n >= N) return;
    A += blockIdx.z * M * K;
    B += blockIdx.z * K * N;
    C += blockIdx.z * M * N;
    half sum = __float2half(0);
    for (int k = 0; k < K; k++) sum = __hfma(A[m * K + k], B[k * N + n], sum);
    C[m * N + n] = sum;
}

extern "C" void solve(const half* A, const half* B, half* C, int BATCH, int M, int N, int K) {
    multiply<<<dim3((N + 15) / 16, (M + 15) / 16, BATCH), dim3(16, 16)>>>(A, B, C, M, N, K);
}
