// A block holds one row in registers, so each score is read once and takes one exponential.
//
// The block has as many warps as the row needs.
constexpr int PER_THREAD = 16;
constexpr int MAX_THREADS = 8192 / PER_THREAD;

// WIDTH floats that move in one instruction.
template <int WIDTH> struct alignas(4 * WIDTH) Pack {
    float v[WIDTH];
};

template <class Op> __device__ float warp_reduce(float value, Op op) {
    for (int mask = 16; mask > 0; mask /= 2) value = op(value, __shfl_xor_sync(~0u, value, mask));
    return value;
}

// Every thread gets the result. Each Op has its own shared memory, so no barrier need follow.
template <class Op> __device__ float block_reduce(float value, float identity, Op op) {
    __shared__ float partial[MAX_THREADS / 32];
    int lane = threadIdx.x % 32;
    value = warp_reduce(value, op);
    if (lane == 0) partial[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_reduce(lane < blockDim.x / 32 ? partial[lane] : identity, op);
}

template <int WIDTH>
__global__ void __launch_bounds__(MAX_THREADS)
softmax(const float* __restrict__ input, float* __restrict__ output, int cols) {
    constexpr int LOADS = PER_THREAD / WIDTH;
    auto in = reinterpret_cast<const Pack<WIDTH>*>(input + blockIdx.x * cols);
    auto out = reinterpret_cast<Pack<WIDTH>*>(output + blockIdx.x * cols);
    int count = cols / WIDTH;

    Pack<WIDTH> x[LOADS];
#pragma unroll
    for (int j = 0; j < LOADS; j++) {
        for (float& score : x[j].v) score = -INFINITY;
        if (int i = j * blockDim.x + threadIdx.x; i < count) x[j] = in[i];
    }

    float top = -INFINITY, sum = 0;
    for (auto& pack : x)
        for (float score : pack.v) top = fmaxf(top, score);
    top = block_reduce(top, -INFINITY, [](float a, float b) { return fmaxf(a, b); });
    for (auto& pack : x)
        for (float& score : pack.v) sum += score = __expf(score - top);
    float scale = 1 / block_reduce(sum, 0, [](float a, float b) { return a + b; });

#pragma unroll
    for (int j = 0; j < LOADS; j++) {
        for (float& weight : x[j].v) weight *= scale;
        if (int i = j * blockDim.x + threadIdx.x; i < count) out[i] = x[j];
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    int warps = (cols - 1) / (32 * PER_THREAD) + 1;
    auto kernel = cols % 4 == 0 ? softmax<4> : softmax<1>;
    kernel<<<rows, 32 * warps>>>(input, output, cols);
}
