// One thread for each cell, with a warp running down a column.
__global__ void sweep(const float* input, float* output, int rows, int cols) {
    int r = blockIdx.x * 32 + threadIdx.x, c = blockIdx.y * 8 + threadIdx.y;
    if (r < rows && c < cols) {
        int i = r * cols + c;
        bool inside = r > 0 && r < rows - 1 && c > 0 && c < cols - 1;
        output[i] = inside ? 0.25f * (input[i - cols] + input[i + cols] + input[i - 1] + input[i + 1]) : input[i];
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    sweep<<<dim3((rows + 31) / 32, (cols + 7) / 8), dim3(32, 8)>>>(input, output, rows, cols);
}
