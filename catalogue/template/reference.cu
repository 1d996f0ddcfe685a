#include "reference.cuh"

void reference(const float *input, Real *output, float factor, int N)
{
    each(N, [=] __device__(long i) { output[i] = Real(input[i]) * factor; });
}
