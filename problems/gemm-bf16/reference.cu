#include <cuda_bf16.h>

#include "reference.cuh"

void reference(const __nv_bfloat16 *A, const __nv_bfloat16 *B, Real *C, int M, int N, int K)
{
    // Transposed, so that neighbouring threads read neighbouring elements.
    __nv_bfloat16 *right = scratch<__nv_bfloat16>((long)K * N);
    each(K, N, [=] __device__(long k, long n) { right[k * N + n] = B[n * K + k]; });
    matmul(matrix(C, M, N), matrix(A, M, K), matrix(right, K, N), M, K, N);
    // Rounding the result scales with its value, which is far below the sum of the magnitudes.
    each((long)M * N, [=] __device__(long i) {
        C[i].magnitude = fabs(C[i].value) + C[i].magnitude / sqrt((double)K);
    });
}
