#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "reference.cuh"

void reference(const __nv_fp8_e4m3 *A, const __nv_fp8_e4m3 *B, const float *scale_A,
               const float *scale_B, Real *C, int M, int N, int K)
{
    // Decoded once, and exactly.
    matmul(matrix(C, M, N), copy_of<half>(matrix(A, M, K), M, K),
           copy_of<half>(matrix(B, N, K).transposed(), K, N), M, K, N);
    each(M, N, [=] __device__(long m, long n) {
        C[m * N + n] = narrowed(C[m * N + n], K) * scale_A[m] * scale_B[n];
    });
}
