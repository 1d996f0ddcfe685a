#include "reference.cuh"

// Raises one window, often the first or the last. In a third of the rounds all is negative.
// Millions of short windows would tie with it, so among those the last is made the only best.
void prepare(int *input, int N, int window_size, Random random)
{
    Random round = random.stream(1);
    long last = N - window_size, where = round.below(0, 4);
    long start = where == 0 ? 0 : where == 1 ? last : round.below(1, last + 1);
    bool negative = round.below(2, 3) == 0;
    each(N, [=] __device__(long i) {
        int x = input[i];
        if (i >= start && i < start + window_size) x = max(x, (int)random.below(i, 21) - 10);
        if (N > 1000000 && window_size < 128) x = i < last ? min(x, 9) : 10;
        input[i] = negative ? (x + 10) * 9 / 20 - 10 : x;
    });
}

void reference(const int *input, Real *output, int N, int window_size)
{
    int *before = scratch<int>(N + 1L);
    scan(before + 1, N, elements(input));
    const Real *best = max_of(N - window_size + 1, [=] __device__(long i) {
        return before[i + window_size] - before[i];
    });
    each(1, [=] __device__(long) { *output = *best; });
}
