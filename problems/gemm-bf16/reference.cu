#include <cuda_bf16.h>

#include "reference.cuh"

void reference(const __nv_bfloat16 *A, const __nv_bfloat16 *B, Real *C, int M, int N, int K)
{
    auto right = copy_of<__nv_bfloat16>(matrix(B, N, K).transposed(), K, N);
    matmul(matrix(C, M, N), matrix(A, M, K), right, M, K, N);
    narrow(C, (long)M * N, K);
}
