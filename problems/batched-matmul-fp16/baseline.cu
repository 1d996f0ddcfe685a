// cuBLAS is column-major, so it is asked for the transposed product, with the factors swapped.
#include <cublas_v2.h>

extern "C" void solve(const half* A, const half* B, half* C, int BATCH, int M, int N, int K) {
    const float one = 1, zero = 0;
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasGemmStridedBatchedEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, M, K, &one, B, CUDA_R_16F, N,
                               1LL * K * N, A, CUDA_R_16F, K, 1LL * M * K, &zero, C, CUDA_R_16F, N,
                               1LL * M * N, BATCH, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}
