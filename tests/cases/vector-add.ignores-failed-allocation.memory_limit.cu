// Asks for a terabyte, and goes on with the null pointer.
// Says: An allocation of 1099511627776 bytes
__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    float* sums;
    cudaMalloc(&sums, 1ull << 40);
    add<<<(N + 255) / 256, 256>>>(A, B, sums, N);
    cudaMemcpy(C, sums, N * sizeof(float), cudaMemcpyDeviceToDevice);
}
