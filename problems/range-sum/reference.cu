#include "reference.cuh"

void reference(const int *input, Real *output, int N, int S, int E)
{
    const Real *total = sum_of(E - S + 1, elements(input + S));
    each(1, [=] __device__(long) { *output = *total; });
}
