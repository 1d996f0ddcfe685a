#include "reference.cuh"

// Each column has its own mean and scale, and some are so faint that eps matters. The ends lie far
// apart, so that even two elements have a variance that floats can measure.
void prepare(float *input, float *, float *, int N, int C, float, Random random)
{
    each(N, C, [=] __device__(long i, long column) {
        float &x = input[i * C + column];
        if (i == 0 || i == N - 1) x = x / 4 + (i == 0 ? 1 : -1);
        float scale = column % 8 == 2 ? 0.004 : random.uniform(2 * column, 0.5, 2);
        x = scale * (x + random.uniform(2 * column + 1, -0.5, 0.5));
    });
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
