// A product with one column, for which cuBLAS has kernels of its own. It sees A transposed.
#include <cublas_v2.h>

extern "C" void solve(const float* A, const float* x, float* y, int M, int N, int nnz) {
    const float one = 1, zero = 0;
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, 1, N, &one, A, CUDA_R_32F, N, x, CUDA_R_32F,
                 N, &zero, y, CUDA_R_32F, M, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}
