#include "reference.cuh"

// A few thousand elements, both ends included, hold nearly all the energy: a float sum of the
// squares is then accurate in any order. In some rounds the vector is so faint that eps matters.
void prepare(float *input, float, float, int N, float, Random random)
{
    float level = pow(10.0, random.uniform(0, -4, 0));
    Random peaks = random.stream(0);
    each(N, [=] __device__(long i) {
        bool peak = i == 0 || i == N - 1 || peaks.below(i, N) < 4096;
        input[i] *= peak ? level : level * 3e-5f;
    });
}

void reference(const float *input, float gamma, float beta, Real *output, int N, float eps)
{
    rms_norm(output, 1, N, elements(input), eps);
    each(N, [=] __device__(long i) { output[i] = output[i] * gamma + beta; });
}
