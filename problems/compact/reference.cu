#include "reference.cuh"

// Some exact zeros, and a last element that is usually kept.
void prepare(float *A, int N, Random random)
{
    each(N, [=] __device__(long i) {
        if (random.below(i, 8) == 0) A[i] = 0;
        else if (i == N - 1) A[i] = fabsf(A[i]);
    });
}

void reference(const float *A, int N, Real *out)
{
    int *kept = scratch<int>(N);
    scan(kept, N, [=] __device__(long i) { return int(A[i] > 0); });
    each(N, [=] __device__(long i) {
        if (A[i] > 0) out[kept[i] - 1] = A[i];
    });
}
