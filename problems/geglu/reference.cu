#include "reference.cuh"

void reference(const float *input, Real *output, int N)
{
    each(N / 2, [=] __device__(long i) { output[i] = gelu(input[N / 2 + i]) * input[i]; });
}
