#include <cuda_fp16.h>

#include "reference.cuh"

void reference(const half *input, const half *filter, Real *output, int N, int H, int W, int C,
               int K, int kernel_size, int stride)
{
    long rows = (H + stride - 1) / stride, cols = (W + stride - 1) / stride;
    each(N * rows, cols, K, [=] __device__(long row, long column, long k) {
        int top = row % rows * stride - kernel_size / 2, left = column * stride - kernel_size / 2;
        Real total = 0;
        for (int y = max(top, 0); y < min(top + kernel_size, H); y++) {
            for (int x = max(left, 0); x < min(left + kernel_size, W); x++) {
                const half *pixel = input + ((row / rows * H + y) * W + x) * C;
                const half *weights = filter + ((y - top) * kernel_size + x - left) * C * K + k;
                for (int c = 0; c < C; c++) total += product(pixel[c], weights[c * K]);
            }
        }
        output[(row * cols + column) * K + k] = narrowed(total, kernel_size * kernel_size * C);
    });
}
