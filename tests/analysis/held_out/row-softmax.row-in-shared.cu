// One block for each row, which it reads once and keeps in shared memory.
constexpr int THREADS = 256;

template <bool MAXIMUM> __device__ float combine_block(float value) {
    __shared__ float partial[THREADS / 32];
    auto combine = [](float a, float b) { return MAXIMUM ? fmaxf(a, b) : a + b; };
    for (int mask = 16; mask > 0; mask /= 2) value = combine(value, __shfl_xor_sync(~0u, value, mask));
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
    __syncthreads();
    value = partial[0];
    for (int warp = 1; warp < THREADS / 32; warp++) value = combine(value, partial[warp]);
    return value;
}

__global__ void softmax(const float* input, float* output, int cols) {
    const float* x = input + blockIdx.x * cols;
    float* y = output + blockIdx.x * cols;
    extern __shared__ float row[];
    float top = -INFINITY, sum = 0;
    for (int c = threadIdx.x; c < cols; c += THREADS) top = fmaxf(top, row[c] = x[c]);
    top = combine_block<true>(top);
    for (int c = threadIdx.x; c < cols; c += THREADS) sum += row[c] = __expf(row[c] - top);
    float scale = 1 / combine_block<false>(sum);
    for (int c = threadIdx.x; c < cols; c += THREADS) y[c] = row[c] * scale;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    softmax<<<rows, THREADS, cols * sizeof(float)>>>(input, output, cols);
}
