// Each thread reads two floats of each array, and writes them as one float4.
//
// A warp's store is then one unbroken run. With four floats of each, a thread would need two
// stores, and each would fill only half of every sector that it touched.
constexpr int THREADS = 256;

__global__ void zip(const float* __restrict__ A, const float* __restrict__ B,
                    float* __restrict__ output, int N) {
    int i = 2 * (blockIdx.x * THREADS + threadIdx.x);
    if (i + 2 <= N) {
        float2 a = *reinterpret_cast<const float2*>(A + i);
        float2 b = *reinterpret_cast<const float2*>(B + i);
        *reinterpret_cast<float4*>(output + 2 * i) = {a.x, b.x, a.y, b.y};
    } else if (i < N) {
        *reinterpret_cast<float2*>(output + 2 * i) = {A[i], B[i]};
    }
}

extern "C" void solve(const float* A, const float* B, float* output, int N) {
    zip<<<(N - 1) / (2 * THREADS) + 1, THREADS>>>(A, B, output, N);
}
