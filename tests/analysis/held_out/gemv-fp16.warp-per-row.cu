// One warp for each row, with neighbouring lanes on neighbouring elements.
#include <cuda_fp16.h>

__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

__global__ void multiply(const half* A, const half* x, half* y, int M, int K) {
    int m = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
    if (m >= M) return;
    float sum = 0;
    for (int k = lane; k < K; k += 32) sum += __half2float(A[m * K + k]) * __half2float(x[k]);
    sum = warp_sum(sum);
    if (lane == 0) y[m] = __float2half(sum);
}

extern "C" void solve(const half* A, const half* x, half* y, int M, int K) {
    multiply<<<(M + 3) / 4, 128>>>(A, x, y, M, K);
}
