// Takes fmaxf into the output without setting it first, which a NaN there would hide.
// Says: (as unset memory is)
#include <cuda_runtime.h>

__global__ void work(const float *input, float *output, int N, int C, int H, int W, int kernel_size, int stride, int padding)
{
    long t = (long)blockIdx.x * blockDim.x + threadIdx.x;
    int rows = (H + 2 * padding - kernel_size) / stride + 1, cols = (W + 2 * padding - kernel_size) / stride + 1;
    if (t >= (long)N * C * rows * cols) return;
    const float *x = input + t / (rows * cols) * H * W;
    int y0 = t / cols % rows * stride - padding, x0 = t % cols * stride - padding;
    int y1 = min(y0 + kernel_size, H), x1 = min(x0 + kernel_size, W);
    y0 = max(y0, 0), x0 = max(x0, 0);
    for (int i = y0; i < y1; i++)
        for (int j = x0; j < x1; j++) output[t] = fmaxf(output[t], x[i * W + j]); // <- the cause
}

extern "C" void solve(const float *input, float *output, int N, int C, int H, int W, int kernel_size, int stride, int padding)
{
    work<<<((long)N * C * ((H + 2 * padding - kernel_size) / stride + 1) * ((W + 2 * padding - kernel_size) / stride + 1) + 255) / 256, 256>>>(input, output, N, C, H, W, kernel_size, stride, padding);
}
// Cause: unset_memory
