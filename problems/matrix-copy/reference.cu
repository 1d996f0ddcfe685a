#include "reference.cuh"

void reference(const float *A, Real *B, int N)
{
    each((long)N * N, [=] __device__(long i) { B[i] = A[i]; });
}
