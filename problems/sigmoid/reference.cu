#include "reference.cuh"

// One element in 32 is far out, where exp overflows on one side and underflows on the other.
void prepare(float *X, int N, Random random)
{
    each(N, [=] __device__(long i) {
        if (random.below(i, 32) == 0) X[i] *= 16;
    });
}

void reference(const float *X, Real *Y, int N)
{
    each(N, [=] __device__(long i) { Y[i] = sigmoid(X[i]); });
}
