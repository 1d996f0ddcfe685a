#include "reference.cuh"

void prepare(float *input, float *, float *, int N, int C, float, Random random)
{
    vary_rows(matrix(input, N, C), N, C, random);
}

void reference(const float *input, const float *weight, const float *bias, Real *output, int N,
               int C, float eps)
{
    layer_norm(output, N, C, elements(input, C), eps);
    each(N, C, [=] __device__(long row, long c) {
        output[row * C + c] = output[row * C + c] * weight[c] + bias[c];
    });
}
