// One thread for each output, with an image for each row of the grid.
#include <cuda_fp16.h>

__global__ void convolve(const half* input, const half* filter, half* output, int H, int W, int C,
                         int K, int size, int stride, int rows, int cols) {
    int at = blockIdx.x * blockDim.x + threadIdx.x, n = blockIdx.y;
    int k = at % K, column = at / K % cols, row = at / K / cols;
    if (row >= rows) return;
    float sum = 0;
    for (int i = 0; i < size; i++) {
        for (int j = 0; j < size; j++) {
            int y = row * stride + i - size / 2, x = column * stride + j - size / 2;
            if (y < 0 || y >= H || x < 0 || x >= W) continue;
            const half* pixel = input + ((n * H + y) * W + x) * C;
            const half* weights = filter + (i * size + j) * C * K + k;
            for (int c = 0; c < C; c++) sum += __half2float(pixel[c]) * __half2float(weights[c * K]);
        }
    }
    output[n * rows * cols * K + at] = __float2half(sum);
}

extern "C" void solve(const half* input, const half* filter, half* output, int N, int H, int W,
                      int C, int K, int kernel_size, int stride) {
    int rows = (H + stride - 1) / stride, cols = (W + stride - 1) / stride;
    convolve<<<dim3((rows * cols * K + 255) / 256, N), 256>>>(input, filter, output, H, W, C, K,
                                                              kernel_size, stride, rows, cols);
}
