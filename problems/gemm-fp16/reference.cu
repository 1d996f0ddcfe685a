#include <cuda_fp16.h>

#include "reference.cuh"

void reference(const half *A, const half *B, const half *C, Real *C_out, int M, int N, int K,
               float alpha, float beta)
{
    matmul(matrix(C_out, M, N), matrix(A, M, K), matrix(B, K, N), M, K, N);
    // Rounding the result scales with its value, which is far below the sum of the magnitudes.
    each((long)M * N, [=] __device__(long i) {
        Real sum(C_out[i].value, fabs(C_out[i].value) + C_out[i].magnitude / sqrt((double)K));
        C_out[i] = sum * alpha + product(beta, C[i]);
    });
}
