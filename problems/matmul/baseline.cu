// cuBLAS is column-major, so it is asked for the transposed product, with the factors swapped. Full
// float precision: no TF32.
#include <cublas_v2.h>

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    const float one = 1, zero = 0;
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, K, M, N, &one, B, CUDA_R_32F, K, A, CUDA_R_32F,
                 N, &zero, C, CUDA_R_32F, K, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}
