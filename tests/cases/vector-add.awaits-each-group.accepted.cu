// Reads each copy as soon as its own group is complete.
#include <cuda_pipeline.h>

__global__ void add(const float* A, const float* B, float* C, int N) {
    __shared__ float a[256], b[256];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    if (i >= N) return;
    __pipeline_memcpy_async(&a[t], &A[i], sizeof(float));
    __pipeline_commit();
    __pipeline_memcpy_async(&b[t], &B[i], sizeof(float));
    __pipeline_commit();
    __pipeline_wait_prior(1);
    float first = *(volatile float*)&a[t];
    __pipeline_wait_prior(0);
    C[i] = first + *(volatile float*)&b[t];
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N + 255) / 256, 256>>>(A, B, C, N);
}
// Cause: none
