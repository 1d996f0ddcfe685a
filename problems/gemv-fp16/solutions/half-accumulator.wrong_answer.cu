// Keeps the running sum in half precision.
#include <cuda_fp16.h>

__global__ void multiply(const half* A, const half* x, half* y, int M, int K) {
    int m = blockIdx.x * blockDim.x + threadIdx.x;
    if (m >= M) return;
    half sum = __float2half(0);
    for (int k = 0; k < K; k++) sum = __hfma(A[m * K + k], x[k], sum);
    y[m] = sum;
}

extern "C" void solve(const half* A, const half* x, half* y, int M, int K) {
    multiply<<<(M + 63) / 64, 64>>>(A, x, y, M, K);
}
