// The usual window, 3 x 3 with stride 2 and padding 1, has a kernel of its own.
//
// There a thread reads a column of float4s, all at once, and makes two outputs in each of several
// rows. It takes maxima along each input row first, so a row that two windows share is done once.
constexpr int THREADS = 256;
constexpr int ROWS = 2; // of output, for each thread

// W must be a multiple of 4.
__global__ void __launch_bounds__(THREADS)
pool_3x3(const float* __restrict__ input, float* __restrict__ output, int planes, int H, int W,
         int out_rows) {
    unsigned i = blockIdx.x * THREADS + threadIdx.x;
    unsigned across = W / 4, down = (out_rows - 1) / ROWS + 1;
    int x = i % across * 4, first = i / across % down * ROWS, plane = i / across / down;
    if (plane >= planes) return;

    // In place of padding, read the nearest pixel: it is in the window already, so it is harmless.
    float2 best[2 * ROWS + 1];
#pragma unroll
    for (int j = 0; j <= 2 * ROWS; j++) {
        const float* row = input + (plane * H + min(max(2 * first - 1 + j, 0), H - 1)) * W;
        float4 v = *reinterpret_cast<const float4*>(row + x);
        best[j] = {fmaxf(row[max(x - 1, 0)], fmaxf(v.x, v.y)), fmaxf(v.y, fmaxf(v.z, v.w))};
    }
#pragma unroll
    for (int j = 0; j < ROWS; j++) {
        float2 a = best[2 * j], b = best[2 * j + 1], c = best[2 * j + 2];
        float2 result = {fmaxf(a.x, fmaxf(b.x, c.x)), fmaxf(a.y, fmaxf(b.y, c.y))};
        int at = (plane * out_rows + first + j) * across + x / 4;
        if (first + j < out_rows) reinterpret_cast<float2*>(output)[at] = result;
    }
}

// Any window, with a thread for each output.
__global__ void pool(const float* __restrict__ input, float* __restrict__ output, int planes, int H,
                     int W, int out_rows, int out_cols, int size, int stride, int padding) {
    unsigned i = blockIdx.x * THREADS + threadIdx.x;
    int col = i % out_cols, row = i / out_cols % out_rows, plane = i / out_cols / out_rows;
    if (plane >= planes) return;
    // Clipping the window once keeps the tests out of the loops.
    int top = max(row * stride - padding, 0), bottom = min(row * stride - padding + size, H);
    int left = max(col * stride - padding, 0), right = min(col * stride - padding + size, W);
    float best = -INFINITY;
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) best = fmaxf(best, input[(plane * H + y) * W + x]);
    output[i] = best;
}

extern "C" void solve(const float* input, float* output, int N, int C, int H, int W,
                      int kernel_size, int stride, int padding) {
    int out_rows = (H + 2 * padding - kernel_size) / stride + 1;
    int out_cols = (W + 2 * padding - kernel_size) / stride + 1;
    if (kernel_size == 3 && stride == 2 && padding == 1 && W % 4 == 0) {
        int threads = N * C * ((out_rows - 1) / ROWS + 1) * (W / 4);
        pool_3x3<<<(threads - 1) / THREADS + 1, THREADS>>>(input, output, N * C, H, W, out_rows);
    } else {
        int threads = N * C * out_rows * out_cols;
        pool<<<(threads - 1) / THREADS + 1, THREADS>>>(input, output, N * C, H, W, out_rows,
                                                       out_cols, kernel_size, stride, padding);
    }
}
