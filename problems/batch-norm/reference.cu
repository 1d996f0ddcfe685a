#include "reference.cuh"

void prepare(float *input, float *, float *, int N, int C, float, Random random)
{
    vary_rows(matrix(input, N, C).transposed(), C, N, random);
}

void reference(const float *input, const float *gamma, const float *beta, Real *output, int N, int C,
               float eps)
{
    Real *columns = scratch((long)C * N);
    layer_norm(columns, C, N, [=] __device__(long c, long n) { return input[n * C + c]; }, eps);
    each(N, C, [=] __device__(long n, long c) {
        output[n * C + c] = columns[c * N + n] * gamma[c] + beta[c];
    });
}
