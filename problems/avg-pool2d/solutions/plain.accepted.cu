// One thread for each output.
__global__ void pool(const float* input, float* output, int planes, int H, int W, int rows, int cols,
                     int size, int stride, int padding) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    int c = at % cols, r = at / cols % rows, plane = at / cols / rows;
    if (plane >= planes) return;
    float sum = 0;
    int count = 0;
    for (int i = 0; i < size; i++) {
        for (int j = 0; j < size; j++) {
            int y = r * stride - padding + i, x = c * stride - padding + j;
            if (y < 0 || y >= H || x < 0 || x >= W) continue;
            sum += input[(plane * H + y) * W + x];
            count++;
        }
    }
    output[at] = sum / count;
}

extern "C" void solve(const float* input, float* output, int N, int C, int H, int W,
                      int kernel_size, int stride, int padding) {
    int rows = (H + 2 * padding - kernel_size) / stride + 1;
    int cols = (W + 2 * padding - kernel_size) / stride + 1;
    pool<<<(N * C * rows * cols + 255) / 256, 256>>>(input, output, N * C, H, W, rows, cols,
                                                     kernel_size, stride, padding);
}
