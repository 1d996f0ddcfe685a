#include "reference.cuh"

// Each row sits at a level of its own, often one where exp overflows or underflows.
void prepare(float *input, int rows, int cols, Random random)
{
    each(rows, cols,
         [=] __device__(long r, long c) { input[r * cols + c] += random.uniform(r, -200, 200); });
}

void reference(const float *input, Real *output, int rows, int cols)
{
    softmax_rows(output, rows, cols, elements(input, cols));
    // The scores are exact, so their level is no excuse for a larger error.
    refresh(output, (long)rows * cols);
}
