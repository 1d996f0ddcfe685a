#include "reference.cuh"

void reference(const float *A, const float *B, Real *output, int N)
{
    each(2L * N, [=] __device__(long i) { output[i] = (i % 2 ? B : A)[i / 2]; });
}
