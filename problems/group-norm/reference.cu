#include "reference.cuh"

// Each group has its own mean and scale, and some are so faint that eps matters. The ends lie far
// apart, so that even two elements have a variance that floats can measure.
void prepare(float *X, float *, float *, int N, int C, int H, int W, int G, float, Random random)
{
    long n = (long)C / G * H * W;
    each(N * G, n, [=] __device__(long group, long i) {
        float &x = X[group * n + i];
        if (i == 0 || i == n - 1) x = x / 4 + (i == 0 ? 1 : -1);
        float scale = group % 8 == 2 ? 0.004 : random.uniform(2 * group, 0.5, 2);
        x = scale * (x + random.uniform(2 * group + 1, -0.5, 0.5));
    });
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
