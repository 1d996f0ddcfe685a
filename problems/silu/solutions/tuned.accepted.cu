// Each thread moves 16 bytes at a time, and the special function unit does the arithmetic.
constexpr int THREADS = 256;

// Far to the left the exponential is infinite, and the quotient is 0, as it should be.
__device__ float silu(float x) { return __fdividef(x, 1 + __expf(-x)); }

__global__ void apply(const float* __restrict__ input, float* __restrict__ output, int N) {
    int i = 4 * (blockIdx.x * THREADS + threadIdx.x);
    if (i + 4 <= N) {
        float4 x = *reinterpret_cast<const float4*>(input + i);
        float4 y = {silu(x.x), silu(x.y), silu(x.z), silu(x.w)};
        *reinterpret_cast<float4*>(output + i) = y;
    } else {
        for (; i < N; i++) output[i] = silu(input[i]);
    }
}

extern "C" void solve(const float* input, float* output, int N) {
    apply<<<(N - 1) / (4 * THREADS) + 1, THREADS>>>(input, output, N);
}
