#include <cuda_fp16.h>

#include "reference.cuh"

void reference(const half *A, const half *B, Real *C, int BATCH, int M, int N, int K)
{
    matmul(matrix(C, M, N), matrix(A, M, K), matrix(B, K, N), M, K, N, BATCH);
    narrow(C, (long)BATCH * M * N, K);
}
