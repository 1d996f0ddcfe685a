// Leaves out the last row. In a schema, its loops pass the limit that is meant for endless ones.
// Cause: not_written
// New line: if (r > rows - 1 || c >= cols) return;
__global__ void blur(const float* input, const float* kernel, float* output, int rows, int cols,
                     int kernel_rows, int kernel_cols) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r >= rows - 1 || c >= cols) return; // <- the cause
    float sum = 0;
    for (int i = 0; i < kernel_rows; i++) {
        for (int j = 0; j < kernel_cols; j++) {
            int y = r + i - kernel_rows / 2, x = c + j - kernel_cols / 2;
            if (y >= 0 && y < rows && x >= 0 && x < cols)
                sum += input[y * cols + x] * kernel[i * kernel_cols + j];
        }
    }
    output[r * cols + c] = sum;
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    blur<<<dim3((input_cols + 31) / 32, (input_rows + 7) / 8), dim3(32, 8)>>>(
        input, kernel, output, input_rows, input_cols, kernel_rows, kernel_cols);
}
