// The rows lie end to end, so the matrices are vectors, and each thread adds 16 bytes of them.
constexpr int THREADS = 256;

__global__ void add(const float* __restrict__ A, const float* __restrict__ B,
                    float* __restrict__ C, int count) {
    int i = 4 * (blockIdx.x * THREADS + threadIdx.x);
    if (i + 4 <= count) {
        float4 a = *reinterpret_cast<const float4*>(A + i);
        float4 b = *reinterpret_cast<const float4*>(B + i);
        *reinterpret_cast<float4*>(C + i) = {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
    } else {
        for (; i < count; i++) C[i] = A[i] + B[i];
    }
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N * N - 1) / (4 * THREADS) + 1, THREADS>>>(A, B, C, N * N);
}
