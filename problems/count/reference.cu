#include "reference.cuh"

void prepare(int *input, int N, int K, Random random)
{
    plant_matches(input, N, K, random);
}

void reference(const int *input, Real *output, int N, int K)
{
    const Real *total = sum_of(N, [=] __device__(long i) { return input[i] == K ? 1 : 0; });
    each(1, [=] __device__(long) { *output = *total; });
}
