// The rows lie end to end, so the matrix is a vector, and each thread copies 16 bytes of it.
constexpr int THREADS = 256;

__global__ void copy(const float* __restrict__ A, float* __restrict__ B, int count) {
    int i = 4 * (blockIdx.x * THREADS + threadIdx.x);
    if (i + 4 <= count) {
        *reinterpret_cast<float4*>(B + i) = *reinterpret_cast<const float4*>(A + i);
    } else {
        for (; i < count; i++) B[i] = A[i];
    }
}

extern "C" void solve(const float* A, float* B, int N) {
    copy<<<(N * N - 1) / (4 * THREADS) + 1, THREADS>>>(A, B, N * N);
}
