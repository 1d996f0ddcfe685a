#include "reference.cuh"

// Some rows are so faint that eps matters.
void prepare(float *x, float *residual, float *, int N, int C, float, Random)
{
    each((N + 5) / 8, C, [=] __device__(long n, long c) {
        x[(8 * n + 2) * C + c] /= 512;
        residual[(8 * n + 2) * C + c] /= 512;
    });
}

void reference(const float *x, const float *residual, const float *weight, Real *out, int N, int C,
               float eps)
{
    each((long)N * C, [=] __device__(long i) { out[i] = Real(x[i]) + residual[i]; });
    rms_norm(out, N, C, elements(out, C), eps);
    each(N, C, [=] __device__(long n, long c) { out[n * C + c] *= weight[c]; });
}
