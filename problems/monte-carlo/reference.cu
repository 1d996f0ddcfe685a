#include "reference.cuh"

// A large running total rounds evenly spread terms with a bias, and bell-shaped ones without.
void prepare(float *y_samples, float a, float b, int n_samples, Random random)
{
    each(n_samples, [=] __device__(long i) { y_samples[i] += 4 * random.normal(i); });
}

void reference(const float *y_samples, Real *result, float a, float b, int n_samples)
{
    const Real *total = sum_of(n_samples, elements(y_samples));
    each(1, [=] __device__(long) { *result = *total * ((double)b - a) / n_samples; });
}
