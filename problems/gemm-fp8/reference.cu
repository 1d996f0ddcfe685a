#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "reference.cuh"

void reference(const __nv_fp8_e4m3 *A, const __nv_fp8_e4m3 *B, const float *scale_A,
               const float *scale_B, Real *C, int M, int N, int K)
{
    // Decoded once, and exactly. B is transposed, so that neighbours read neighbours.
    half *left = scratch<half>((long)M * K), *right = scratch<half>((long)K * N);
    each((long)M * K, [=] __device__(long i) { left[i] = __float2half(float(A[i])); });
    each(K, N, [=] __device__(long k, long n) {
        right[k * N + n] = __float2half(float(B[n * K + k]));
    });
    matmul(matrix(C, M, N), matrix(left, M, K), matrix(right, K, N), M, K, N);
    // Rounding the result scales with its value, which is far below the sum of the magnitudes.
    each(M, N, [=] __device__(long m, long n) {
        Real sum = C[m * N + n];
        sum.magnitude = fabs(sum.value) + sum.magnitude / sqrt((double)K);
        C[m * N + n] = sum * scale_A[m] * scale_B[n];
    });
}
