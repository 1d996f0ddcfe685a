// One thread for each row, in three passes.
__global__ void softmax(const float* input, float* output, int rows, int cols) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows) return;
    const float* x = input + r * cols;
    float top = -INFINITY, sum = 0;
    for (int c = 0; c < cols; c++) top = fmaxf(top, x[c]);
    for (int c = 0; c < cols; c++) sum += expf(x[c] - top);
    for (int c = 0; c < cols; c++) output[r * cols + c] = expf(x[c] - top) / sum;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    softmax<<<(rows + 63) / 64, 64>>>(input, output, rows, cols);
}
