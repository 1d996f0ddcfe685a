#include <cuda_fp16.h>

#include "reference.cuh"

void reference(const half *A, const half *B, Real *C, int BATCH, int M, int N, int K)
{
    matmul(matrix(C, M, N), matrix(A, M, K), matrix(B, K, N), M, K, N, BATCH);
    // Rounding the result scales with its value, which is far below the sum of the magnitudes.
    each((long)BATCH * M * N, [=] __device__(long i) {
        C[i].magnitude = fabs(C[i].value) + C[i].magnitude / sqrt((double)K);
    });
}
