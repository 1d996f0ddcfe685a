#include "reference.cuh"

void reference(const float *A, const float *B, Real *result, int N)
{
    const Real *total = sum_of(N, [=] __device__(long i) { return product(A[i], B[i]); });
    each(1, [=] __device__(long) { *result = *total; });
}
