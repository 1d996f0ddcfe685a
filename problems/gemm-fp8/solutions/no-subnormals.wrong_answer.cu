// Decodes each byte itself, and gives even a subnormal one a leading 1.
#include <cuda_bf16.h>
#include <cuda_fp8.h>

constexpr int TILE = 16;

__device__ float decode(__nv_fp8_e4m3 x) {
    float size = x.__x & 0x7f ? ldexpf(8 + (x.__x & 7), (x.__x >> 3 & 15) - 10) : 0;
    return x.__x & 0x80 ? -size : size;
}

__global__ void multiply(const __nv_fp8_e4m3* A, const __nv_fp8_e4m3* B, const float* scale_A,
                         const float* scale_B, __nv_bfloat16* C, int M, int N, int K) {
    __shared__ float left[TILE][TILE + 1], right[TILE][TILE + 1];
    int tx = threadIdx.x, ty = threadIdx.y;
    int m = blockIdx.y * TILE + ty, n = blockIdx.x * TILE + tx;
    int row = blockIdx.x * TILE + ty;  // the row of the weights that this thread loads
    float sum = 0;
    for (int start = 0; start < K; start += TILE) {
        int k = start + tx;
        left[ty][tx] = m < M && k < K ? decode(A[m * K + k]) : 0;
        right[ty][tx] = row < N && k < K ? decode(B[row * K + k]) : 0;
        __syncthreads();
        for (int i = 0; i < TILE; i++) sum += left[ty][i] * right[tx][i];
        __syncthreads();
    }
    if (m < M && n < N) C[m * N + n] = __float2bfloat16(sum * scale_A[m] * scale_B[n]);
}

extern "C" void solve(const __nv_fp8_e4m3* A, const __nv_fp8_e4m3* B, const float* scale_A,
                      const float* scale_B, __nv_bfloat16* C, int M, int N, int K) {
    dim3 blocks((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    multiply<<<blocks, dim3(TILE, TILE)>>>(A, B, scale_A, scale_B, C, M, N, K);
}
