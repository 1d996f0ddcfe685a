#include "reference.cuh"

void reference(const float *A, const float *B, Real *C, int N)
{
    each(N, [=] __device__(long i) { C[i] = Real(A[i]) + B[i]; });
}
