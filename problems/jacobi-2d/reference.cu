#include "reference.cuh"

void reference(const float *input, Real *output, int rows, int cols)
{
    each(rows, cols, [=] __device__(long r, long c) {
        long i = r * cols + c;
        if (r == 0 || r == rows - 1 || c == 0 || c == cols - 1) output[i] = input[i];
        else output[i] = (Real(input[i - cols]) + input[i + cols] + input[i - 1] + input[i + 1]) / 4;
    });
}
