#include <cuda_fp16.h>

#include "reference.cuh"

void reference(const half *A, const half *B, const half *C, Real *C_out, int M, int N, int K,
               float alpha, float beta)
{
    matmul(matrix(C_out, M, N), matrix(A, M, K), matrix(B, K, N), M, K, N);
    each((long)M * N, [=] __device__(long i) {
        C_out[i] = narrowed(C_out[i], K) * alpha + product(beta, C[i]);
    });
}
