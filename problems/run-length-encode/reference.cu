#include "reference.cuh"

// Each sixteenth of the array has its own typical length of run: short in every other one, so that
// the number of runs is steady. Each element copies the first of its run.
void prepare(int *input, int N, Random random)
{
    int scales = fmin(17, log2(N) + 1), *starts = scratch<int>(N);
    scan(
        starts, N,
        [=] __device__(long i) {
            long part = 16 * i / N, length = part % 2 ? 8L << random.stream(1).below(part, scales) : 2;
            return random.below(i, length) == 0 ? (int)i : 0;
        },
        [] __device__(int a, int b) { return max(a, b); });
    each(N, [=] __device__(long i) {
        if (starts[i] != i) input[i] = input[starts[i]];
    });
}

void reference(const int *input, Real *values, Real *lengths, Real *count, int N)
{
    int *runs = scratch<int>(N), *ends = scratch<int>(N + 1L);
    scan(runs, N, [=] __device__(long i) { return int(i == 0 || input[i] != input[i - 1]); });
    each(N, [=] __device__(long i) {
        if (i == N - 1 || input[i] != input[i + 1]) ends[runs[i]] = i + 1;
    });
    each(fetch(runs + N - 1), [=] __device__(long run) {
        values[run] = input[ends[run]];
        lengths[run] = ends[run + 1] - ends[run];
    });
    each(1, [=] __device__(long) { *count = runs[N - 1]; });
}
