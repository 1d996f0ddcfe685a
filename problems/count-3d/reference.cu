#include "reference.cuh"

void prepare(int *input, int N, int M, int K, int P, Random random)
{
    plant_matches(input, (long)N * M * K, P, random);
}

void reference(const int *input, Real *output, int N, int M, int K, int P)
{
    long n = (long)N * M * K;
    const Real *total = sum_of(n, [=] __device__(long i) { return input[i] == P ? 1 : 0; });
    each(1, [=] __device__(long) { *output = *total; });
}
