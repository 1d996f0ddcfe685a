// One thread for each output, with a warp running down a column.
__global__ void filter(const float* input, const float* kernel, float* output, int input_cols,
                       int kernel_rows, int kernel_cols, int rows, int cols) {
    int r = blockIdx.x * blockDim.x + threadIdx.x, c = blockIdx.y * blockDim.y + threadIdx.y;
    if (r >= rows || c >= cols) return;
    float sum = 0;
    for (int i = 0; i < kernel_rows; i++)
        for (int j = 0; j < kernel_cols; j++)
            sum += input[(r + i) * input_cols + c + j] * kernel[i * kernel_cols + j];
    output[r * cols + c] = sum;
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    int rows = input_rows - kernel_rows + 1, cols = input_cols - kernel_cols + 1;
    filter<<<dim3((rows + 31) / 32, (cols + 7) / 8), dim3(32, 8)>>>(
        input, kernel, output, input_cols, kernel_rows, kernel_cols, rows, cols);
}
