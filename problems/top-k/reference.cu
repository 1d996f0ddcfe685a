#include "reference.cuh"

// A bell curve, in quarters so that values repeat. In half of the rounds all are negative. Where
// many are kept, the winners lie side by side, or a multiple of any block's size apart.
void prepare(float *input, int N, int k, Random random)
{
    double shift = 3000 * random.stream(1).below(0, 2);
    each(N, [=] __device__(long i) {
        bool wins = k > 512 && (labs(i - N / 3) < 256 || i % 8192 == 77);
        input[i] = floor(4 * ((wins ? 1500 : input[i]) + 100 * random.normal(i))) / 4 - shift;
    });
}

// At least k values reach the k-th largest of the groups' maxima, so only those need sorting.
void reference(const float *input, Real *output, int N, int k)
{
    long groups = min(N, max(k, N / 512));
    float *tops = scratch<float>(groups), *kept = scratch<float>(N);
    each(groups, [=] __device__(long group) {
        float top = input[group];
        for (long i = group; i < N; i += groups) top = fmaxf(top, input[i]);
        tops[group] = top;
    });
    const Keyed *bar = sorted(groups, elements(tops)) + groups - k;
    int *counter = scratch<int>(1);
    each(N, [=] __device__(long i) {
        if (input[i] >= bar->key) kept[atomicAdd(counter, 1)] = input[i];
    });
    int count = fetch(counter);
    const Keyed *order = sorted(count, elements(kept));
    each(k, [=] __device__(long i) { output[i] = order[count - 1 - i].key; });
}
