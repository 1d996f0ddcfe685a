#include "reference.cuh"

// The scores sit at a level where exp overflows or underflows unless the maximum is subtracted.
// A few thousand of them, both ends included, hold nearly all the weight: a float sum is then
// accurate in any order, and yet visibly wrong without any one part of the array.
void prepare(float *input, int N, Random random)
{
    double level = random.uniform(0, 110, 200) * (random.below(1, 2) ? 1 : -1);
    Random peaks = random.stream(0);
    each(N, [=] __device__(long i) {
        if (i == 0 || i == N - 1) input[i] = level + 3 + input[i] / 4;
        else input[i] += peaks.below(i, N) < 4096 ? level : level - 30;
    });
}

void reference(const float *input, Real *output, int N)
{
    const Real *top = max_of(N, elements(input));
    each(N, [=] __device__(long i) { output[i] = exp(input[i] - top->value); });
    const Real *total = sum_of(N, elements(output));
    each(N, [=] __device__(long i) { output[i] = output[i].value / total->value; });
}
