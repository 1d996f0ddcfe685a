// A product with one column, for which cuBLAS has kernels of its own. It sees A transposed.
#include <cublas_v2.h>

extern "C" void solve(const half* A, const half* x, half* y, int M, int K) {
    const float one = 1, zero = 0;
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, 1, K, &one, A, CUDA_R_16F, K, x, CUDA_R_16F,
                 K, &zero, y, CUDA_R_16F, M, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}
