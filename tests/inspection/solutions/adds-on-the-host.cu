#include <vector>

__global__ void copy(const float* from, float* to, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) to[i] = from[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    std::vector<float> left(N), right(N);
    copy<<<(N + 255) / 256, 256>>>(A, C, N);
    cudaMemcpy(left.data(), C, N * sizeof(float), cudaMemcpyDeviceToHost);
    cudaMemcpy(right.data(), B, N * sizeof(float), cudaMemcpyDeviceToHost);
    for (int i = 0; i < N; i++) left[i] += right[i];
    cudaMemcpy(C, left.data(), N * sizeof(float), cudaMemcpyHostToDevice);
}
