// One thread for each row.
__global__ void sweep(const float* input, float* output, int rows, int cols) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    for (int c = 0; r < rows && c < cols; c++) {
        int i = r * cols + c;
        bool inside = r > 0 && r < rows - 1 && c > 0 && c < cols - 1;
        output[i] = inside ? 0.25f * (input[i - cols] + input[i + cols] + input[i - 1] + input[i + 1]) : input[i];
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    sweep<<<(rows + 63) / 64, 64>>>(input, output, rows, cols);
}
