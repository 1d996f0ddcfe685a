// Takes the maximum of only the first 32 scores of a row.
__global__ void softmax(const float* input, float* output, int cols) {
    const float* x = input + blockIdx.x * cols;
    float* y = output + blockIdx.x * cols;
    float top = -INFINITY, sum = 0;
    for (int c = threadIdx.x; c < min(cols, 32); c += 32) top = fmaxf(top, x[c]);
    for (int step = 16; step > 0; step /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, step));
    for (int c = threadIdx.x; c < cols; c += 32) sum += expf(x[c] - top);
    for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    for (int c = threadIdx.x; c < cols; c += 32) y[c] = expf(x[c] - top) / sum;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    softmax<<<rows, 32>>>(input, output, cols);
}
