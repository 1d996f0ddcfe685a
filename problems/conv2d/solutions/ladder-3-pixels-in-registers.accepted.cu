// A thread's outputs share most of their pixels, so it loads a column of them into registers once.
// With 15 rows of taps, 37 loads feed 120 multiply-adds.
constexpr int THREADS = 128; // and columns of outputs, for each block
constexpr int ROWS = 8;      // of outputs, for each thread

// Registers cannot be indexed, so the filter's height is a constant. Zeros pad it to TAPS.
template <int TAPS>
__global__ void convolve(const float* input, const float* kernel, float* output, int rows, int cols,
                         int kernel_rows, int kernel_cols) {
    int output_rows = rows - kernel_rows + 1, output_cols = cols - kernel_cols + 1;
    int top = blockIdx.y * ROWS, col = blockIdx.x * THREADS + threadIdx.x;
    if (col >= output_cols) return;

    // Below the image it reads the last row again, for zero taps or outputs that are not stored.
    auto row_at = [=](int r) { return input + min(top + r, rows - 1) * cols + col; };
    float sums[ROWS] = {};
#pragma unroll 1
    for (int j = 0; j < kernel_cols; j++) {
        float taps[TAPS], pixels[ROWS + TAPS - 1];
#pragma unroll
        for (int i = 0; i < TAPS; i++) taps[i] = i < kernel_rows ? kernel[i * kernel_cols + j] : 0;
#pragma unroll
        for (int r = 0; r < ROWS + TAPS - 1; r++) pixels[r] = row_at(r)[j];
#pragma unroll
        for (int i = 0; i < TAPS; i++)
#pragma unroll
            for (int r = 0; r < ROWS; r++) sums[r] += taps[i] * pixels[r + i];
    }

#pragma unroll
    for (int r = 0; r < ROWS; r++)
        if (top + r < output_rows) output[(top + r) * output_cols + col] = sums[r];
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    dim3 grid((input_cols - kernel_cols) / THREADS + 1, (input_rows - kernel_rows) / ROWS + 1);
    auto fitting = kernel_rows <= 7 ? convolve<7> : kernel_rows <= 15 ? convolve<15> : convolve<31>;
    fitting<<<grid, THREADS>>>(input, kernel, output, input_rows, input_cols, kernel_rows,
                               kernel_cols);
}
