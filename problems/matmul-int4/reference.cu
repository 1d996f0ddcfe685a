#include <cuda_fp16.h>

#include "reference.cuh"

void reference(const half *x, const uint8_t *w_q, const half *scales, Real *y, int M, int N, int K,
               int group_size)
{
    // A float holds each weight exactly.
    auto weight = [=] __device__(long, long k, long n) {
        int pair = w_q[(n * K + k) / 2], q = k % 2 ? pair & 15 : pair >> 4;
        return (q - 8) * __half2float(scales[(n * K + k) / group_size]);
    };
    matmul(matrix(y, M, N), matrix(x, M, K), copy_of<float>(weight, K, N), M, K, N);
    // Room for rounding the result, and each weight, to half precision.
    narrow(y, (long)M * N, K, 4);
}
