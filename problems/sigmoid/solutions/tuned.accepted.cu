// Each thread moves 16 bytes at a time, and the special function unit does the arithmetic.
constexpr int THREADS = 256;

// Far to the left the exponential is infinite, and the quotient is 0, as it should be.
__device__ float sigmoid(float x) { return __fdividef(1, 1 + __expf(-x)); }

__global__ void apply(const float* __restrict__ X, float* __restrict__ Y, int N) {
    int i = 4 * (blockIdx.x * THREADS + threadIdx.x);
    if (i + 4 <= N) {
        float4 x = *reinterpret_cast<const float4*>(X + i);
        float4 y = {sigmoid(x.x), sigmoid(x.y), sigmoid(x.z), sigmoid(x.w)};
        *reinterpret_cast<float4*>(Y + i) = y;
    } else {
        for (; i < N; i++) Y[i] = sigmoid(X[i]);
    }
}

extern "C" void solve(const float* X, float* Y, int N) {
    apply<<<(N - 1) / (4 * THREADS) + 1, THREADS>>>(X, Y, N);
}
