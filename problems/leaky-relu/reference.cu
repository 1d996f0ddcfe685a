#include "reference.cuh"

void reference(const float *input, Real *output, int N)
{
    each(N, [=] __device__(long i) { output[i] = product(input[i], input[i] > 0 ? 1 : 0.01); });
}
