#include "reference.cuh"

// Some keys lose bits, so that they repeat, or differ only in their low digits.
void prepare(unsigned *input, int N, Random random)
{
    each(N, [=] __device__(long i) {
        if (random.below(i, 8) == 0) input[i] &= 0x8001010f;
    });
}

void reference(const unsigned *input, Real *output, int N)
{
    const Keyed *order = sorted(N, elements(input));
    each(N, [=] __device__(long i) { output[i] = order[i].key; });
}
