// Rounds the running sum to bfloat16 at every step.
#include <cuda_bf16.h>

constexpr int TILE = 16;

__global__ void multiply(const __nv_bfloat16* A, const __nv_bfloat16* B, __nv_bfloat16* C, int M,
                         int N, int K) {
    __shared__ float left[TILE][TILE + 1], right[TILE][TILE + 1];
    int tx = threadIdx.x, ty = threadIdx.y;
    int m = blockIdx.y * TILE + ty, n = blockIdx.x * TILE + tx;
    int row = blockIdx.x * TILE + ty;  // the row of the weights that this thread loads
    float sum = 0;
    for (int start = 0; start < K; start += TILE) {
        int k = start + tx;
        left[ty][tx] = m < M && k < K ? __bfloat162float(A[m * K + k]) : 0;
        right[ty][tx] = row < N && k < K ? __bfloat162float(B[row * K + k]) : 0;
        __syncthreads();
        for (int i = 0; i < TILE; i++)
            sum = __bfloat162float(__float2bfloat16(sum + left[ty][i] * right[tx][i]));
        __syncthreads();
    }
    if (m < M && n < N) C[m * N + n] = __float2bfloat16(sum);
}

extern "C" void solve(const __nv_bfloat16* A, const __nv_bfloat16* B, __nv_bfloat16* C, int M,
                      int N, int K) {
    dim3 blocks((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    multiply<<<blocks, dim3(TILE, TILE)>>>(A, B, C, M, N, K);
}
