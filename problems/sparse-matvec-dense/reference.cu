#include "reference.cuh"

// Keeps exactly nnz elements, in random places but for the last, which is always one of them.
void prepare(float *A, float *, int M, int N, int nnz, Random random)
{
    long n = (long)M * N, last = random.shuffled(n - 1, n);
    each(n, [=] __device__(long i) {
        if ((random.shuffled(i, n) - last + n) % n >= nnz) A[i] = 0;
        else if (A[i] == 0) A[i] = 0.5f;
    });
}

void reference(const float *A, const float *x, Real *y, int M, int N, int)
{
    const Real *sums =
        sum_rows(M, N, [=] __device__(long m, long n) { return product(A[m * N + n], x[n]); });
    each(M, [=] __device__(long m) { y[m] = sums[m]; });
}
