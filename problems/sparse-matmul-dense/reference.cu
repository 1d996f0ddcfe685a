#include "reference.cuh"

void prepare(float *A, float *, int M, int N, int, int nnz, Random random)
{
    keep_exactly(A, (long)M * N, nnz, random);
}

void reference(const float *A, const float *B, Real *C, int M, int N, int K, int)
{
    matmul(matrix(C, M, K), matrix(A, M, N), matrix(B, N, K), M, N, K);
}
