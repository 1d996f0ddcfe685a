#include "reference.cuh"

// Once a running float total is large, it rounds evenly spread terms with a bias, which would fail
// a serial sum. Noise whose width is a power of two, and so whole steps of that rounding, removes it.
void prepare(float *input, int N, Random random)
{
    each(N, [=] __device__(long i) { input[i] += random.uniform(i, -128, 128); });
}

void reference(const float *input, Real *output, int N)
{
    const Real *total = sum_of(N, elements(input));
    each(1, [=] __device__(long) { *output = *total; });
}
