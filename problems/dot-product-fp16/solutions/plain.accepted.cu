// Blocks add into a float, and a second kernel rounds it.
#include <cuda_fp16.h>

// Every thread of the block calls this; thread 0 gets the total.
__device__ float block_sum(float value) {
    __shared__ float partial[256];
    partial[threadIdx.x] = value;
    for (int step = 128; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
    }
    return partial[threadIdx.x];
}

__global__ void dot(const half* A, const half* B, float* total, int N) {
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        sum += __half2float(A[i]) * __half2float(B[i]);
    sum = block_sum(sum);
    if (threadIdx.x == 0) atomicAdd(total, sum);
}

__global__ void narrow(const float* total, half* result) {
    *result = __float2half(*total);
}

extern "C" void solve(const half* A, const half* B, half* result, int N) {
    float* total;
    cudaMalloc(&total, sizeof(float));
    cudaMemset(total, 0, sizeof(float));
    dot<<<N / 2048 + 1, 256>>>(A, B, total, N);
    narrow<<<1, 1>>>(total, result);
    cudaFree(total);
}
