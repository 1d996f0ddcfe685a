// Each thread moves 16 bytes at a time, which keeps enough in flight to fill the memory bus.
constexpr int THREADS = 256;

__global__ void add(const float* __restrict__ A, const float* __restrict__ B,
                    float* __restrict__ C, int N) {
    int i = 4 * (blockIdx.x * THREADS + threadIdx.x);
    if (i + 4 <= N) {
        // Device arrays start on a multiple of 256 bytes, so every fourth float starts a float4.
        float4 a = *reinterpret_cast<const float4*>(A + i);
        float4 b = *reinterpret_cast<const float4*>(B + i);
        *reinterpret_cast<float4*>(C + i) = make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    } else {
        for (; i < N; i++) C[i] = A[i] + B[i];
    }
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N - 1) / (4 * THREADS) + 1, THREADS>>>(A, B, C, N);
}
