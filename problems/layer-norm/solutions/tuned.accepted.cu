// A block holds one row in registers, so the mean, the variance and the output share one read.
//
// The block has as many warps as the row needs.
constexpr int PER_THREAD = 8;
constexpr int MAX_THREADS = 4096 / PER_THREAD;

// WIDTH floats that move in one instruction.
template <int WIDTH> struct alignas(4 * WIDTH) Pack {
    float v[WIDTH];
};

__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

// Every thread gets the result. Each call needs a `partial` of its own, with room for every warp.
__device__ float block_sum(float value, float* partial) {
    int lane = threadIdx.x % 32;
    value = warp_sum(value);
    if (lane == 0) partial[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_sum(lane < blockDim.x / 32 ? partial[lane] : 0);
}

template <int WIDTH>
__global__ void __launch_bounds__(MAX_THREADS)
normalise(const float* __restrict__ input, const float* __restrict__ weight,
          const float* __restrict__ bias, float* __restrict__ output, int C, float eps) {
    constexpr int LOADS = PER_THREAD / WIDTH;
    __shared__ float partial[2][MAX_THREADS / 32];
    auto column = [](int j) -> int { return (j * blockDim.x + threadIdx.x) * WIDTH; };
    auto load = [](const float* p) { return *reinterpret_cast<const Pack<WIDTH>*>(p); };
    int start = blockIdx.x * C;

    Pack<WIDTH> x[LOADS] = {};
#pragma unroll
    for (int j = 0; j < LOADS; j++)
        if (column(j) < C) x[j] = load(input + start + column(j));

    float sum = 0, squares = 0;
    for (auto& pack : x)
        for (float value : pack.v) sum += value;
    float mean = block_sum(sum, partial[0]) / C;

    // Squaring the deviations, not the values, keeps a large mean from swamping a small variance.
#pragma unroll
    for (int j = 0; j < LOADS; j++)
        for (float& value : x[j].v) {
            value -= mean;
            if (column(j) < C) squares += value * value;
        }
    float scale = rsqrtf(block_sum(squares, partial[1]) / C + eps);

#pragma unroll
    for (int j = 0; j < LOADS; j++) {
        if (column(j) >= C) break;
        Pack<WIDTH> w = load(weight + column(j)), y = load(bias + column(j));
#pragma unroll
        for (int k = 0; k < WIDTH; k++) y.v[k] += x[j].v[k] * scale * w.v[k];
        *reinterpret_cast<Pack<WIDTH>*>(output + start + column(j)) = y;
    }
}

extern "C" void solve(const float* input, const float* weight, const float* bias, float* output,
                      int N, int C, float eps) {
    int warps = (C - 1) / (32 * PER_THREAD) + 1;
    auto kernel = C % 4 == 0 ? normalise<4> : normalise<1>;
    kernel<<<N, 32 * warps>>>(input, weight, bias, output, C, eps);
}
