#include "reference.cuh"

void prepare(int *input, int N, int M, int K, Random random)
{
    plant_matches(input, (long)N * M, K, random);
}

void reference(const int *input, Real *output, int N, int M, int K)
{
    long n = (long)N * M;
    const Real *total = sum_of(n, [=] __device__(long i) { return input[i] == K ? 1 : 0; });
    each(1, [=] __device__(long) { *output = *total; });
}
