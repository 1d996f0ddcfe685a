// Right. It moves data through every kind of memory, and allocates and frees in between.
#include <stdlib.h>
__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    size_t bytes = N * sizeof(float);
    float *host = (float*)malloc(bytes), *a, *b, *c;
    cudaMalloc(&a, 1);
    cudaFree(a);
    cudaMalloc(&a, bytes);
    cudaMallocManaged(&b, bytes);
    cudaMallocAsync(&c, bytes, 0);
    cudaMemcpy(host, A, bytes, cudaMemcpyDeviceToHost);
    cudaMemcpy(a, host, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(b, B, bytes, cudaMemcpyDefault);
    add<<<(N + 255) / 256, 256>>>(a, b, c, N);
    cudaMemcpyAsync(C, c, bytes, cudaMemcpyDeviceToDevice);
    cudaFreeAsync(c, 0);
}
