#include "reference.cuh"

void prepare(float *, float *kernel, int, int, int kernel_rows, int kernel_cols, Random)
{
    const Real *total = sum_of(kernel_rows * kernel_cols, elements(kernel));
    each(kernel_rows * kernel_cols, [=] __device__(long i) { kernel[i] /= total->value; });
}

void reference(const float *input, const float *kernel, Real *output, int input_rows,
               int input_cols, int kernel_rows, int kernel_cols)
{
    each(input_rows, input_cols, [=] __device__(long r, long c) {
        Real total = 0;
        for (int i = 0; i < kernel_rows; i++) {
            for (int j = 0; j < kernel_cols; j++) {
                int y = r + i - kernel_rows / 2, x = c + j - kernel_cols / 2;
                if (y < 0 || y >= input_rows || x < 0 || x >= input_cols) continue;
                total += product(input[y * input_cols + x], kernel[i * kernel_cols + j]);
            }
        }
        output[r * input_cols + c] = total;
    });
}
