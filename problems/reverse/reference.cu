#include "reference.cuh"

void reference(const float *input, Real *reversed, int N)
{
    each(N, [=] __device__(long i) { reversed[i] = input[N - 1 - i]; });
}
