// Each thread takes four cells of a column.
__global__ void sweep(const float* input, float* output, int rows, int cols) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    for (int r = 4 * blockIdx.y; r < min(rows, 4 * blockIdx.y + 4) && c < cols; r++) {
        int i = r * cols + c;
        bool inside = r > 0 && r < rows - 1 && c > 0 && c < cols - 1;
        output[i] = inside ? 0.25f * (input[i - cols] + input[i + cols] + input[i - 1] + input[i + 1]) : input[i];
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    sweep<<<dim3((cols + 127) / 128, (rows + 3) / 4), 128>>>(input, output, rows, cols);
}
