// Drops only the negative numbers.
__global__ void keep(const float* A, int N, float* out) {
    for (int i = 0; i < N; i++)
        if (A[i] >= 0) *out++ = A[i];
}

extern "C" void solve(const float* A, int N, float* out) {
    keep<<<1, 1>>>(A, N, out);
}
