// Each thread computes one output, and loads a tap and a pixel for every multiply-add.
constexpr int THREADS = 128; // and columns of outputs, for each block

__global__ void convolve(const float* input, const float* kernel, float* output, int rows, int cols,
                         int kernel_rows, int kernel_cols) {
    int output_cols = cols - kernel_cols + 1;
    int top = blockIdx.y, col = blockIdx.x * THREADS + threadIdx.x;
    if (col >= output_cols) return;
    float sum = 0;
    for (int i = 0; i < kernel_rows; i++)
        for (int j = 0; j < kernel_cols; j++)
            sum += kernel[i * kernel_cols + j] * input[(top + i) * cols + col + j];
    output[top * output_cols + col] = sum;
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    dim3 grid((input_cols - kernel_cols) / THREADS + 1, input_rows - kernel_rows + 1);
    convolve<<<grid, THREADS>>>(input, kernel, output, input_rows, input_cols, kernel_rows,
                                kernel_cols);
}
