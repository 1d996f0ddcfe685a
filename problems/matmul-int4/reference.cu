#include <cuda_fp16.h>

#include "reference.cuh"

void reference(const half *x, const uint8_t *w_q, const half *scales, Real *y, int M, int N, int K,
               int group_size)
{
    // A float holds each weight exactly. They are transposed, so that neighbours read neighbours.
    float *weights = scratch<float>((long)K * N);
    each(K, N, [=] __device__(long k, long n) {
        int pair = w_q[(n * K + k) / 2], q = k % 2 ? pair & 15 : pair >> 4;
        weights[k * N + n] = (q - 8) * __half2float(scales[(n * K + k) / group_size]);
    });
    matmul(matrix(y, M, N), matrix(x, M, K), matrix(weights, K, N), M, K, N);
    // Room for rounding the result, and each weight, to half precision.
    each((long)M * N, [=] __device__(long i) {
        y[i].magnitude = fabs(y[i].value) + 4 * y[i].magnitude / sqrt((double)K);
    });
}
