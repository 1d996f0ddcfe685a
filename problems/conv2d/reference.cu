#include "reference.cuh"

void reference(const float *input, const float *kernel, Real *output, int input_rows,
               int input_cols, int kernel_rows, int kernel_cols)
{
    long rows = input_rows - kernel_rows + 1, cols = input_cols - kernel_cols + 1;
    each(rows, cols, [=] __device__(long r, long c) {
        Real total = 0;
        for (int i = 0; i < kernel_rows; i++) {
            for (int j = 0; j < kernel_cols; j++) {
                total += product(input[(r + i) * input_cols + c + j], kernel[i * kernel_cols + j]);
            }
        }
        output[r * cols + c] = total;
    });
}
