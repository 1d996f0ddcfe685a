#include "reference.cuh"

void reference(const float *A, const float *B, Real *C, int M, int N, int K)
{
    matmul(matrix(C, M, K), matrix(A, M, N), matrix(B, N, K), M, N, K);
}
