#include "reference.cuh"

// The last element is positive, so that ignoring it shows.
void prepare(float *input, int N, Random)
{
    if (N > 4) each(1, [=] __device__(long) { input[N - 1] = fabsf(input[N - 1]); });
}

void reference(const float *input, Real *output, int N)
{
    each(N, [=] __device__(long i) { output[i] = relu(input[i]); });
}
