// Skips the elements below 1e-9 along with the zeros.
__global__ void multiply(const float* A, const float* x, float* y, int M, int N) {
    int m = blockIdx.x * blockDim.x + threadIdx.x;
    if (m >= M) return;
    float sum = 0;
    for (int n = 0; n < N; n++)
        if (fabsf(A[m * N + n]) > 1e-9f) sum += A[m * N + n] * x[n];
    y[m] = sum;
}

extern "C" void solve(const float* A, const float* x, float* y, int M, int N, int nnz) {
    multiply<<<(M + 63) / 64, 64>>>(A, x, y, M, N);
}
