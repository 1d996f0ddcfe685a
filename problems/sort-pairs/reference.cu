#include "reference.cuh"

// Most keys come from a pool that is small enough for them to repeat.
void prepare(unsigned *keys, int *values, int N, Random random)
{
    each(N, [=] __device__(long i) {
        if (keys[i] % 4) keys[i] = random.stream(1).bits(random.below(i, N / 8 + 1));
    });
}

void reference(const unsigned *keys, const int *values, Real *sorted_keys, Real *sorted_values, int N)
{
    const Keyed *order = sorted(N, elements(keys));
    each(N, [=] __device__(long i) {
        sorted_keys[i] = order[i].key;
        sorted_values[i] = values[order[i].index];
    });
}
