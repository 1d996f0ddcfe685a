// Each thread moves 16 bytes at a time, which keeps enough in flight to fill the memory bus.
constexpr int THREADS = 256;

__device__ float relu(float x) { return fmaxf(x, 0); }

__global__ void apply(const float* __restrict__ input, float* __restrict__ output, int N) {
    int i = 4 * (blockIdx.x * THREADS + threadIdx.x);
    if (i + 4 <= N) {
        float4 x = *reinterpret_cast<const float4*>(input + i);
        float4 y = {relu(x.x), relu(x.y), relu(x.z), relu(x.w)};
        *reinterpret_cast<float4*>(output + i) = y;
    } else {
        for (; i < N; i++) output[i] = relu(input[i]);
    }
}

extern "C" void solve(const float* input, float* output, int N) {
    apply<<<(N - 1) / (4 * THREADS) + 1, THREADS>>>(input, output, N);
}
