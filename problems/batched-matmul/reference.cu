#include "reference.cuh"

void reference(const float *A, const float *B, Real *C, int BATCH, int M, int N, int K)
{
    matmul(matrix(C, M, N), matrix(A, M, K), matrix(B, K, N), M, K, N, BATCH);
}
