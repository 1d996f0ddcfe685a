#include "reference.cuh"

void reference(const float *x, const float *weight, const float *bias, Real *output, int B, int L,
               int D, int K)
{
    each(B, L, D, [=] __device__(long b, long l, long d) {
        Real total = bias[d];
        for (int k = 0; k < K && k <= l; k++) {
            total += product(weight[d * K + k], x[(b * L + l - k) * D + d]);
        }
        output[(b * L + l) * D + d] = total;
    });
}
