#include "reference.cuh"

void reference(const float *input, Real *output, int rows, int cols)
{
    each(cols, rows, [=] __device__(long c, long r) { output[c * rows + r] = input[r * cols + c]; });
}
