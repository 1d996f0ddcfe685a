// Each thread gates four values, with one 16-byte load from each half of the input.
constexpr int THREADS = 256;

// WIDTH floats that move in one instruction.
template <int WIDTH> struct alignas(4 * WIDTH) Pack {
    float v[WIDTH];
};

// Far to the left the exponential is infinite, and the quotient is 0, as it should be.
__device__ float silu(float x) { return __fdividef(x, 1 + __expf(-x)); }

template <int WIDTH>
__global__ void gate(const float* __restrict__ gates, const float* __restrict__ values,
                     float* __restrict__ output, int count) {
    int i = WIDTH * (blockIdx.x * THREADS + threadIdx.x);
    if (i >= count) return;
    Pack<WIDTH> g = *reinterpret_cast<const Pack<WIDTH>*>(gates + i);
    Pack<WIDTH> x = *reinterpret_cast<const Pack<WIDTH>*>(values + i);
#pragma unroll
    for (int k = 0; k < WIDTH; k++) x.v[k] *= silu(g.v[k]);
    *reinterpret_cast<Pack<WIDTH>*>(output + i) = x;
}

extern "C" void solve(const float* input, float* output, int N) {
    // The second half starts on a multiple of 16 bytes only if its length is a multiple of 4.
    int count = N / 2, width = count % 4 == 0 ? 4 : 1;
    auto kernel = width == 4 ? gate<4> : gate<1>;
    kernel<<<(count / width - 1) / THREADS + 1, THREADS>>>(input, input + count, output, count);
}
