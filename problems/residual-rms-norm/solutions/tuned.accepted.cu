// A block holds one row of the sum in registers, so each matrix crosses the memory bus once.
//
// The block has as many warps as the row needs.
constexpr int PER_THREAD = 16;
constexpr int MAX_THREADS = 4096 / PER_THREAD;

// WIDTH floats that move in one instruction.
template <int WIDTH> struct alignas(4 * WIDTH) Pack {
    float v[WIDTH];
};

__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

// Every thread gets the result.
__device__ float block_sum(float value) {
    __shared__ float partial[MAX_THREADS / 32];
    int lane = threadIdx.x % 32;
    value = warp_sum(value);
    if (lane == 0) partial[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_sum(lane < blockDim.x / 32 ? partial[lane] : 0);
}

template <int WIDTH>
__global__ void __launch_bounds__(MAX_THREADS)
normalise(const float* __restrict__ x, const float* __restrict__ residual,
          const float* __restrict__ weight, float* __restrict__ out, int C, float eps) {
    constexpr int LOADS = PER_THREAD / WIDTH;
    auto column = [](int j) -> int { return (j * blockDim.x + threadIdx.x) * WIDTH; };
    auto load = [](const float* p) { return *reinterpret_cast<const Pack<WIDTH>*>(p); };
    int start = blockIdx.x * C;

    // Ask for everything before using anything, so that the waits overlap.
    Pack<WIDTH> z[LOADS] = {}, r[LOADS] = {};
#pragma unroll
    for (int j = 0; j < LOADS; j++) {
        if (column(j) < C) z[j] = load(x + start + column(j));
        if (column(j) < C) r[j] = load(residual + start + column(j));
    }

    float squares = 0;
#pragma unroll
    for (int j = 0; j < LOADS; j++)
#pragma unroll
        for (int k = 0; k < WIDTH; k++) {
            z[j].v[k] += r[j].v[k];
            squares += z[j].v[k] * z[j].v[k];
        }
    float scale = rsqrtf(block_sum(squares) / C + eps);

#pragma unroll
    for (int j = 0; j < LOADS; j++) {
        if (column(j) >= C) break;
        Pack<WIDTH> y = load(weight + column(j));
#pragma unroll
        for (int k = 0; k < WIDTH; k++) y.v[k] *= z[j].v[k] * scale;
        *reinterpret_cast<Pack<WIDTH>*>(out + start + column(j)) = y;
    }
}

extern "C" void solve(const float* x, const float* residual, const float* weight, float* out,
                      int N, int C, float eps) {
    int warps = (C - 1) / (32 * PER_THREAD) + 1;
    auto kernel = C % 4 == 0 ? normalise<4> : normalise<1>;
    kernel<<<N, 32 * warps>>>(x, residual, weight, out, C, eps);
}
