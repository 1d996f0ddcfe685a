#include "reference.cuh"

void prepare(float *A, float *, int M, int N, int nnz, Random random)
{
    keep_exactly(A, (long)M * N, nnz, random);
}

void reference(const float *A, const float *x, Real *y, int M, int N, int)
{
    const Real *sums =
        sum_rows(M, N, [=] __device__(long m, long n) { return product(A[m * N + n], x[n]); });
    each(M, [=] __device__(long m) { y[m] = sums[m]; });
}
