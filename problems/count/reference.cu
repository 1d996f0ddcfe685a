#include "reference.cuh"

// Matches are common. Unless the array is tiny both ends match, so that skipping either shows.
void prepare(int *input, int N, int K, Random random)
{
    each(N, [=] __device__(long i) {
        bool end = N > 8 && (i == 0 || i == N - 1);
        if (end || random.below(i, N < 256 ? 2 : 16) == 0) input[i] = K;
    });
}

void reference(const int *input, Real *output, int N, int K)
{
    const Real *total = sum_of(N, [=] __device__(long i) { return input[i] == K ? 1 : 0; });
    each(1, [=] __device__(long) { *output = *total; });
}
