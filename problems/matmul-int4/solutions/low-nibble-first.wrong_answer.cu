// Takes the low four bits for the even k.
#include <cuda_fp16.h>
#include <stdint.h>

__device__ float weight(const uint8_t* w_q, const half* scales, int i, int group_size) {
    int q = i % 2 == 1 ? w_q[i / 2] >> 4 : w_q[i / 2] & 15;
    return (q - 8) * __half2float(scales[i / group_size]);
}

constexpr int TILE = 16;

__global__ void multiply(const half* x, const uint8_t* w_q, const half* scales, half* y, int M,
                         int N, int K, int group_size) {
    __shared__ float left[TILE][TILE + 1], right[TILE][TILE + 1];
    int tx = threadIdx.x, ty = threadIdx.y;
    int m = blockIdx.y * TILE + ty, n = blockIdx.x * TILE + tx;
    int row = blockIdx.x * TILE + ty;  // the row of the weights that this thread loads
    float sum = 0;
    for (int start = 0; start < K; start += TILE) {
        int k = start + tx;
        left[ty][tx] = m < M && k < K ? __half2float(x[m * K + k]) : 0;
        right[ty][tx] = row < N && k < K ? weight(w_q, scales, row * K + k, group_size) : 0;
        __syncthreads();
        for (int i = 0; i < TILE; i++) sum += left[ty][i] * right[tx][i];
        __syncthreads();
    }
    if (m < M && n < N) y[m * N + n] = __float2half(sum);
}

extern "C" void solve(const half* x, const uint8_t* w_q, const half* scales, half* y, int M, int N,
                      int K, int group_size) {
    dim3 blocks((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    multiply<<<blocks, dim3(TILE, TILE)>>>(x, w_q, scales, y, M, N, K, group_size);
}
