// Each thread computes a column of outputs, so a tap is loaded once for eight multiply-adds.
constexpr int THREADS = 128; // and columns of outputs, for each block
constexpr int ROWS = 8;      // of outputs, for each thread

__global__ void convolve(const float* input, const float* kernel, float* output, int rows, int cols,
                         int kernel_rows, int kernel_cols) {
    int output_rows = rows - kernel_rows + 1, output_cols = cols - kernel_cols + 1;
    int top = blockIdx.y * ROWS, col = blockIdx.x * THREADS + threadIdx.x;
    if (col >= output_cols) return;

    // Below the image it reads the last row again, which reaches no output that is stored.
    auto row_at = [=](int r) { return input + min(top + r, rows - 1) * cols + col; };
    float sums[ROWS] = {};
    for (int i = 0; i < kernel_rows; i++)
        for (int j = 0; j < kernel_cols; j++) {
            float tap = kernel[i * kernel_cols + j];
#pragma unroll
            for (int r = 0; r < ROWS; r++) sums[r] += tap * row_at(r + i)[j];
        }

#pragma unroll
    for (int r = 0; r < ROWS; r++)
        if (top + r < output_rows) output[(top + r) * output_cols + col] = sums[r];
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    dim3 grid((input_cols - kernel_cols) / THREADS + 1, (input_rows - kernel_rows) / ROWS + 1);
    convolve<<<grid, THREADS>>>(input, kernel, output, input_rows, input_cols, kernel_rows,
                                kernel_cols);
}
