#include "reference.cuh"

void prepare(float *X, float *, float *, int N, int C, int H, int W, int G, float, Random random)
{
    long n = (long)C / G * H * W;
    vary_rows(matrix(X, N * G, n), N * G, n, random);
}

void reference(const float *X, const float *gamma, const float *beta, Real *Y, int N, int C, int H,
               int W, int G, float eps)
{
    long pixels = H * W, n = C / G * pixels;
    layer_norm(Y, N * G, n, elements(X, n), eps);
    each(N, C, pixels, [=] __device__(long image, long c, long i) {
        Real &y = Y[(image * C + c) * pixels + i];
        y = y * gamma[c] + beta[c];
    });
}
