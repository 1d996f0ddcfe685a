// Each thread moves 16 bytes at a time, which keeps enough in flight to fill the memory bus.
constexpr int THREADS = 256;

__global__ void clamp_all(const float* __restrict__ input, float* __restrict__ output, float lo,
                          float hi, int N) {
    auto clamp = [=](float x) { return fminf(fmaxf(x, lo), hi); };
    int i = 4 * (blockIdx.x * THREADS + threadIdx.x);
    if (i + 4 <= N) {
        float4 x = *reinterpret_cast<const float4*>(input + i);
        *reinterpret_cast<float4*>(output + i) = {clamp(x.x), clamp(x.y), clamp(x.z), clamp(x.w)};
    } else {
        for (; i < N; i++) output[i] = clamp(input[i]);
    }
}

extern "C" void solve(const float* input, float* output, float lo, float hi, int N) {
    clamp_all<<<(N - 1) / (4 * THREADS) + 1, THREADS>>>(input, output, lo, hi, N);
}
