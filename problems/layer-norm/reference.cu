#include "reference.cuh"

// Each row has its own mean and scale, and some are so faint that eps matters. The ends lie far
// apart, so that even two elements have a variance that floats can measure.
void prepare(float *input, float *, float *, int N, int C, float, Random random)
{
    each(N, C, [=] __device__(long row, long i) {
        float &x = input[row * C + i];
        if (i == 0 || i == C - 1) x = x / 4 + (i == 0 ? 1 : -1);
        float scale = row % 8 == 2 ? 0.004 : random.uniform(2 * row, 0.5, 2);
        x = scale * (x + random.uniform(2 * row + 1, -0.5, 0.5));
    });
}

void reference(const float *input, const float *weight, const float *bias, Real *output, int N,
               int C, float eps)
{
    layer_norm(output, N, C, elements(input, C), eps);
    each(N, C, [=] __device__(long row, long c) {
        output[row * C + c] = output[row * C + c] * weight[c] + bias[c];
    });
}
