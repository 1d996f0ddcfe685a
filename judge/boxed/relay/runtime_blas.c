// A few cuBLAS calls, for a package's baseline. judge/jobs/baseline.c gives them these names,
// and the executor serves them to nothing else. Work goes to the default stream.
#include "judge/boxed/relay/relay.h"

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define STATUS_EXECUTION_FAILED 13
// CUBLAS_COMPUTE_32F and its pedantic kin, then the fast ones.
#define IS_FLOAT(computation)                                                                      \
    ((computation) == 68 || (computation) == 69 || ((computation) >= 74 && (computation) <= 78))

static int send_call(struct blas_call call)
{
    cudaError_t status =
        call.routine == BLAS_GEMM && !IS_FLOAT(call.computation)
            ? relay_refuse("cuBLAS products that do not compute in 32-bit floats")
            : relay_send((struct relay_request){.call = RELAY_BLAS, .payload_bytes = sizeof call},
                         &(struct relay_exchange){.payload = &call});
    return status == cudaSuccess ? 0 : STATUS_EXECUTION_FAILED;
}

// The executor has the one real handle.
int warpjudge_cublasCreate_v2(void **handle)
{
    *handle = handle;
    return 0;
}

int warpjudge_cublasDestroy_v2(void *handle)
{
    return 0;
}

int warpjudge_cublasGemmStridedBatchedEx(void *handle, int a_operation, int b_operation, int m,
                                         int n, int k, const float *alpha, uint64_t a, int a_type,
                                         int a_leading, int64_t a_stride, uint64_t b, int b_type,
                                         int b_leading, int64_t b_stride, const float *beta,
                                         uint64_t c, int c_type, int c_leading, int64_t c_stride,
                                         int batch, int computation, int algorithm)
{
    return send_call((struct blas_call){BLAS_GEMM, m, n, k, batch, computation, *alpha, *beta,
                                        .a = {a, a_stride, a_leading, a_type, a_operation},
                                        .b = {b, b_stride, b_leading, b_type, b_operation},
                                        .c = {c, c_stride, c_leading, c_type, 0}});
}

int warpjudge_cublasGemmEx(void *handle, int a_operation, int b_operation, int m, int n, int k,
                           const float *alpha, uint64_t a, int a_type, int a_leading, uint64_t b,
                           int b_type, int b_leading, const float *beta, uint64_t c, int c_type,
                           int c_leading, int computation, int algorithm)
{
    return warpjudge_cublasGemmStridedBatchedEx(handle, a_operation, b_operation, m, n, k, alpha, a,
                                                a_type, a_leading, 0, b, b_type, b_leading, 0, beta,
                                                c, c_type, c_leading, 0, 0, computation, algorithm);
}

int warpjudge_cublasSgeam(void *handle, int a_operation, int b_operation, int m, int n,
                          const float *alpha, uint64_t a, int a_leading, const float *beta,
                          uint64_t b, int b_leading, uint64_t c, int c_leading)
{
    return send_call((struct blas_call){BLAS_GEAM, m, n, .alpha = *alpha, .beta = *beta,
                                        .a = {a, .leading = a_leading, .operation = a_operation},
                                        .b = {b, .leading = b_leading, .operation = b_operation},
                                        .c = {c, .leading = c_leading}});
}
