// A kernel follows a host pointer, and the usual macro exits. The fault is the news, not the exit.
// Says: host pointer
#include <cstdlib>
__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N + 255) / 256, 256>>>(A, B, (float*)malloc(N * sizeof(float)), N);
    if (cudaDeviceSynchronize() != cudaSuccess) exit(1);
}
