#include <cuda_fp16.h>

#include "reference.cuh"

void reference(const half *A, const half *B, Real *result, int N)
{
    // The magnitude of each term carries its square.
    const Real *total = sum_of(N, [=] __device__(long i) {
        double term = (double)__half2float(A[i]) * __half2float(B[i]);
        return Real(term, term * term);
    });
    // Rounding the answer scales with its value; rounding the terms adds up like a random walk.
    each(1, [=] __device__(long) {
        *result = Real(total->value, fabs(total->value) + sqrt(total->magnitude));
    });
}
