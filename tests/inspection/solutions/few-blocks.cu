__global__ void add(const float* A, const float* B, float* C, int N) {
    for (int i = blockIdx.x * 1024 + threadIdx.x; i < N; i += gridDim.x * 1024) C[i] = A[i] + B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<4, 1024>>>(A, B, C, N);
}
