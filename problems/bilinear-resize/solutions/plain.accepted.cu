// One thread for each output pixel of each channel.
__device__ float position(int at, int inputs, int outputs) {
    return fminf(fmaxf((at + 0.5f) * inputs / outputs - 0.5f, 0), inputs - 1);
}

__global__ void resize(const float* input, float* output, int input_rows, int input_cols, int rows,
                       int cols) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r >= rows || c >= cols) return;
    float y = position(r, input_rows, rows), x = position(c, input_cols, cols);
    int i = (int)y, j = (int)x, next = min(j + 1, input_cols - 1);
    float v = y - i, u = x - j;
    const float* above = input + (blockIdx.z * input_rows + i) * input_cols;
    const float* below = i + 1 < input_rows ? above + input_cols : above;
    output[(blockIdx.z * rows + r) * cols + c] =
        (1 - v) * ((1 - u) * above[j] + u * above[next]) + v * ((1 - u) * below[j] + u * below[next]);
}

extern "C" void solve(const float* input, float* output, int channels, int input_rows,
                      int input_cols, int output_rows, int output_cols) {
    resize<<<dim3((output_cols + 31) / 32, (output_rows + 7) / 8, channels), dim3(32, 8)>>>(
        input, output, input_rows, input_cols, output_rows, output_cols);
}
