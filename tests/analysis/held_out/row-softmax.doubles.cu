// One block for each row, with the exponentials in double precision.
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
    float top = -INFINITY, sum = 0;
    for (int c = threadIdx.x; c < cols; c += THREADS) top = fmaxf(top, x[c]);
    top = combine_block<true>(top);
    for (int c = threadIdx.x; c < cols; c += THREADS) sum += exp(double(x[c]) - top);
    sum = combine_block<false>(sum);
    for (int c = threadIdx.x; c < cols; c += THREADS) y[c] = exp(double(x[c]) - top) / sum;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    softmax<<<rows, THREADS>>>(input, output, cols);
}
