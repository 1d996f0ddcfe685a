#include "reference.cuh"

// Matches are common. Unless the array is tiny both ends match, so that skipping either shows.
void prepare(int *input, int N, int M, int K, int P, Random random)
{
    long n = (long)N * M * K;
    each(n, [=] __device__(long i) {
        bool end = n > 8 && (i == 0 || i == n - 1);
        if (end || random.below(i, n < 256 ? 2 : 16) == 0) input[i] = P;
    });
}

void reference(const int *input, Real *output, int N, int M, int K, int P)
{
    long n = (long)N * M * K;
    const Real *total = sum_of(n, [=] __device__(long i) { return input[i] == P ? 1 : 0; });
    each(1, [=] __device__(long) { *output = *total; });
}
