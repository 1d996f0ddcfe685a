#include "reference.cuh"

void reference(const float *input, const float *kernel, Real *output, int input_depth,
               int input_rows, int input_cols, int kernel_depth, int kernel_rows, int kernel_cols)
{
    long rows = input_rows - kernel_rows + 1, cols = input_cols - kernel_cols + 1;
    auto volume = matrix(input, input_rows, input_cols);
    auto filter = matrix(kernel, kernel_rows, kernel_cols);
    each(input_depth - kernel_depth + 1, rows, cols, [=] __device__(long d, long r, long c) {
        Real total = 0;
        for (int i = 0; i < kernel_depth; i++) {
            for (int j = 0; j < kernel_rows; j++) {
                for (int k = 0; k < kernel_cols; k++) {
                    total += product(volume(d + i, r + j, c + k), filter(i, j, k));
                }
            }
        }
        output[(d * rows + r) * cols + c] = total;
    });
}
