// One thread for each output. In each int3, x counts columns, y rows and z slices.
__global__ void filter(const float* input, const float* kernel, float* output, int3 in, int3 taps,
                       int3 out) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    int c = at % out.x, r = at / out.x % out.y, d = at / out.x / out.y;
    if (d >= out.z) return;
    float sum = 0;
    for (int i = 0; i < taps.z; i++)
        for (int j = 0; j < taps.y; j++)
            for (int k = 0; k < taps.x; k++)
                sum += input[((d + i) * in.y + r + j) * in.x + c + k] *
                       kernel[(i * taps.y + j) * taps.x + k];
    output[at] = sum;
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_depth,
                      int input_rows, int input_cols, int kernel_depth, int kernel_rows,
                      int kernel_cols) {
    int3 in = make_int3(input_cols, input_rows, input_depth);
    int3 taps = make_int3(kernel_cols, kernel_rows, kernel_depth);
    int3 out = make_int3(in.x - taps.x + 1, in.y - taps.y + 1, in.z - taps.z + 1);
    filter<<<(out.x * out.y * out.z + 255) / 256, 256>>>(input, kernel, output, in, taps, out);
}
