// One warp for each row, with 16-byte loads.
#include <cuda_fp16.h>

__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

__global__ void multiply(const half* A, const half* x, half* y, int M, int K) {
    int m = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
    if (m >= M) return;
    float sum = 0;
    for (int k = 8 * lane; k < K; k += 256) {
        uint4 a = *reinterpret_cast<const uint4*>(A + m * K + k), b = *reinterpret_cast<const uint4*>(x + k);
        for (int j = 0; j < 4; j++) {
            float2 p = __half22float2(reinterpret_cast<half2*>(&a)[j]);
            float2 q = __half22float2(reinterpret_cast<half2*>(&b)[j]);
            sum += p.x * q.x + p.y * q.y;
        }
    }
    sum = warp_sum(sum);
    if (lane == 0) y[m] = __float2half(sum);
}

extern "C" void solve(const half* A, const half* x, half* y, int M, int K) {
    multiply<<<(M + 3) / 4, 128>>>(A, x, y, M, K);
}
