// Each thread takes four channels through a run of steps, with their filters in registers.
//
// Channels come last, so a warp's loads are coalesced. A step that a thread has loaded serves K
// outputs, and only the K - 1 steps before a run are read by two threads.
constexpr int THREADS = 128;
constexpr int STEPS = 8;

// WIDTH floats that move in one instruction.
template <int WIDTH> struct alignas(4 * WIDTH) Pack {
    float v[WIDTH];
};

// A filter shorter than TAPS is padded with zeros, so that every loop can be unrolled.
template <int WIDTH, int TAPS>
__global__ void __launch_bounds__(THREADS)
convolve(const float* __restrict__ x, const float* __restrict__ weight,
         const float* __restrict__ bias, float* __restrict__ output, int L, int D, int K) {
    int d = (blockIdx.x * THREADS + threadIdx.x) * WIDTH, first = blockIdx.y * STEPS;
    if (d >= D) return;
    auto index = [&](int step) { return (size_t(blockIdx.z) * L + step) * D + d; };

    // Ask for everything before using anything, so that the waits overlap.
    Pack<WIDTH> window[TAPS - 1 + STEPS] = {};
#pragma unroll
    for (int j = 0; j < TAPS - 1 + STEPS; j++)
        if (int step = first - (TAPS - 1) + j; step >= 0 && step < L)
            window[j] = *reinterpret_cast<const Pack<WIDTH>*>(x + index(step));
    Pack<WIDTH> shift = *reinterpret_cast<const Pack<WIDTH>*>(bias + d);
    float w[WIDTH][TAPS];
#pragma unroll
    for (int c = 0; c < WIDTH; c++)
#pragma unroll
        for (int k = 0; k < TAPS; k++) w[c][k] = k < K ? weight[(d + c) * K + k] : 0;

#pragma unroll
    for (int j = 0; j < STEPS; j++) {
        Pack<WIDTH> y = shift;
#pragma unroll
        for (int c = 0; c < WIDTH; c++)
#pragma unroll
            for (int k = 0; k < TAPS; k++) y.v[c] += w[c][k] * window[TAPS - 1 + j - k].v[c];
        if (first + j < L) *reinterpret_cast<Pack<WIDTH>*>(output + index(first + j)) = y;
    }
}

extern "C" void solve(const float* x, const float* weight, const float* bias, float* output, int B,
                      int L, int D, int K) {
    int width = D % 4 == 0 ? 4 : 1; // every step must start on a multiple of the access's size
    auto kernel = width == 1 ? convolve<1, 8> : K <= 4 ? convolve<4, 4> : convolve<4, 8>;
    dim3 grid((D / width - 1) / THREADS + 1, (L - 1) / STEPS + 1, B);
    kernel<<<grid, THREADS>>>(x, weight, bias, output, L, D, K);
}
