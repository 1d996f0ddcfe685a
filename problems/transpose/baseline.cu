// A sum of the transposed input and none of the output, which is then not read.
#include <cublas_v2.h>

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    const float one = 1, zero = 0;
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, rows, cols, &one, input, cols, &zero, output,
                rows, output, rows);
}
