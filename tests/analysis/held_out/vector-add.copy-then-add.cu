// Copies one vector to the output, and then adds the other to it.
__global__ void add(const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] += B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    cudaMemcpy(C, A, N * sizeof(float), cudaMemcpyDeviceToDevice);
    add<<<(N + 255) / 256, 256>>>(B, C, N);
}
