// Prints how many blocks the runtime says will fit.
#include <cstdio>

__global__ void add(const float* A, const float* B, float* C, int N) {
    __shared__ float left[128];
    extern __shared__ float right[];
    int i = blockIdx.x * 128 + threadIdx.x;
    left[threadIdx.x] = i < N ? A[i] : 0;
    right[threadIdx.x] = i < N ? B[i] : 0;
    __syncthreads();
    if (i < N) C[i] = left[threadIdx.x] + right[threadIdx.x];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    int blocks = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 128, 47 * 1024);
    printf("%d", blocks);
    add<<<(N + 127) / 128, 128, 47 * 1024>>>(A, B, C, N);
}
