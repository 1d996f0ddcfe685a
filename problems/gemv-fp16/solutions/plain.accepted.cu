// One thread for each row, adding in float.
#include <cuda_fp16.h>

__global__ void multiply(const half* A, const half* x, half* y, int M, int K) {
    int m = blockIdx.x * blockDim.x + threadIdx.x;
    if (m >= M) return;
    float sum = 0;
    for (int k = 0; k < K; k++) sum += __half2float(A[m * K + k]) * __half2float(x[k]);
    y[m] = __float2half(sum);
}

extern "C" void solve(const half* A, const half* x, half* y, int M, int K) {
    multiply<<<(M + 63) / 64, 64>>>(A, x, y, M, K);
}
