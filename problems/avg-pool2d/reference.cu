#include "reference.cuh"

void reference(const float *input, Real *output, int N, int C, int H, int W, int kernel_size,
               int stride, int padding)
{
    long rows = (H + 2 * padding - kernel_size) / stride + 1;
    long cols = (W + 2 * padding - kernel_size) / stride + 1;
    each((long)N * C, rows, cols, [=] __device__(long plane, long r, long c) {
        int top = r * stride - padding, bottom = min(top + kernel_size, H);
        int left = c * stride - padding, right = min(left + kernel_size, W);
        top = max(top, 0), left = max(left, 0);
        Real total = 0;
        for (int y = top; y < bottom; y++) {
            for (int x = left; x < right; x++) total += input[(plane * H + y) * W + x];
        }
        output[(plane * rows + r) * cols + c] = total / ((bottom - top) * (right - left));
    });
}
