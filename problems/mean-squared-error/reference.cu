#include "reference.cuh"

// A few thousand misses, both ends included, hold nearly all the error: a float sum is then
// accurate in any order, and yet visibly wrong without any one part of either array.
void prepare(float *predictions, float *targets, int N, Random random)
{
    each(N, [=] __device__(long i) {
        if (i == 0 || i == N - 1) predictions[i] -= copysignf(200, targets[i]);
        else if (random.below(i, N) >= 4096) predictions[i] = targets[i] + 1e-5f * predictions[i];
    });
}

void reference(const float *predictions, const float *targets, Real *mse, int N)
{
    const Real *total = sum_of(N, [=] __device__(long i) {
        double error = (double)predictions[i] - targets[i];
        return error * error;
    });
    each(1, [=] __device__(long) { *mse = *total / N; });
}
