#include "reference.cuh"

// One element in 32 is far out, where exp overflows on one side and underflows on the other.
void prepare(float *input, int N, Random random)
{
    each(N, [=] __device__(long i) {
        if (random.below(i, 32) == 0) input[i] *= 16;
    });
}

void reference(const float *input, Real *output, int N)
{
    each(N, [=] __device__(long i) { output[i] = silu(input[i]); });
}
