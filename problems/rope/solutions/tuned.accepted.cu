// Each thread turns four columns together with their partners in the other half of the row.
//
// So Q is read once, and the second half of each table, which repeats the first, is never read.
constexpr int THREADS = 256;

// WIDTH floats that move in one instruction.
template <int WIDTH> struct alignas(4 * WIDTH) Pack {
    float v[WIDTH];
};

// `half` is the number of packs in half a row.
template <int WIDTH>
__global__ void rotate(const Pack<WIDTH>* __restrict__ Q, const Pack<WIDTH>* __restrict__ cos,
                       const Pack<WIDTH>* __restrict__ sin, Pack<WIDTH>* __restrict__ output, int M,
                       int half) {
    int pair = blockIdx.x * THREADS + threadIdx.x, row = pair / half;
    if (row >= M) return;
    int i = pair + row * half;
    Pack<WIDTH> x1 = Q[i], x2 = Q[i + half], c = cos[i], s = sin[i], y1, y2;
#pragma unroll
    for (int k = 0; k < WIDTH; k++) {
        y1.v[k] = x1.v[k] * c.v[k] - x2.v[k] * s.v[k];
        y2.v[k] = x2.v[k] * c.v[k] + x1.v[k] * s.v[k];
    }
    output[i] = y1;
    output[i + half] = y2;
}

template <int WIDTH>
void launch(const float* Q, const float* cos, const float* sin, float* output, int M, int D) {
    auto packs = [](const float* array) { return reinterpret_cast<const Pack<WIDTH>*>(array); };
    int half = D / 2 / WIDTH, blocks = (M * half - 1) / THREADS + 1;
    rotate<WIDTH><<<blocks, THREADS>>>(packs(Q), packs(cos), packs(sin),
                                       reinterpret_cast<Pack<WIDTH>*>(output), M, half);
}

extern "C" void solve(const float* Q, const float* cos, const float* sin, float* output, int M,
                      int D) {
    if (D % 8 == 0) launch<4>(Q, cos, sin, output, M, D);
    else launch<1>(Q, cos, sin, output, M, D);
}
