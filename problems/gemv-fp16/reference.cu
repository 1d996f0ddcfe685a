#include <cuda_fp16.h>

#include "reference.cuh"

void reference(const half *A, const half *x, Real *y, int M, int K)
{
    const Real *sums =
        sum_rows(M, K, [=] __device__(long m, long k) { return product(A[m * K + k], x[k]); });
    each(M, [=] __device__(long m) { y[m] = narrowed(sums[m], K); });
}
