#include "reference.cuh"

// Whole numbers here and there, so that values repeat.
void prepare(float *data, int N, Random random)
{
    each(N, [=] __device__(long i) {
        if (random.below(i, 8) == 0) data[i] = truncf(data[i]);
    });
}

void reference(const float *data, Real *data_out, int N)
{
    const Keyed *order = sorted(N, elements(data));
    each(N, [=] __device__(long i) { data_out[i] = order[i].key; });
}
