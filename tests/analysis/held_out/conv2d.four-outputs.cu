// A tile in shared memory, and four outputs a thread for each weight that it loads.
constexpr int EACH = 4, HEIGHT = 8 * EACH;

__global__ void filter(const float* input, const float* kernel, float* output, int input_cols,
                       int kernel_rows, int kernel_cols, int rows, int cols) {
    __shared__ float tile[HEIGHT + 30][62], weights[31 * 31];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * HEIGHT;
    for (int i = y * 32 + x; i < kernel_rows * kernel_cols; i += 256) weights[i] = kernel[i];
    for (int i = y; i < HEIGHT + kernel_rows - 1; i += 8)
        for (int j = x; j < 31 + kernel_cols; j += 32)
            tile[i][j] = top + i < rows + kernel_rows - 1 && left + j < input_cols
                             ? input[(top + i) * input_cols + left + j] : 0;
    __syncthreads();
    float sums[EACH] = {};
    for (int i = 0; i < kernel_rows; i++)
        for (int j = 0; j < kernel_cols; j++)
            for (int e = 0; e < EACH; e++) sums[e] += tile[y + 8 * e + i][x + j] * weights[i * kernel_cols + j];
    for (int e = 0; e < EACH; e++)
        if (top + y + 8 * e < rows && left + x < cols) output[(top + y + 8 * e) * cols + left + x] = sums[e];
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    int rows = input_rows - kernel_rows + 1, cols = input_cols - kernel_cols + 1;
    filter<<<dim3((cols + 31) / 32, (rows + HEIGHT - 1) / HEIGHT), dim3(32, 8)>>>(
        input, kernel, output, input_cols, kernel_rows, kernel_cols, rows, cols);
}
