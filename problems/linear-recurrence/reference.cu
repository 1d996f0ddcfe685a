#include "reference.cuh"

// Each sequence gets a memory of its own, from 2 steps to about 2,000.
void prepare(float *a, float *x, int B, int L, Random random)
{
    each(B, L, [=] __device__(long b, long t) {
        a[b * L + t] = 1 - a[b * L + t] / (1 << random.below(b, 11));
    });
}

// The map from h to keep * h + add.
struct Step {
    double keep;
    Real add;
};

void reference(const float *a, const float *x, Real *h, int B, int L)
{
    long n = (long)B * L;
    Step *upto = scratch<Step>(n);
    scan(
        upto, n, [=] __device__(long i) { return Step{i % L ? a[i] : 0.0, x[i]}; },
        [] __device__(Step first, Step then) {
            return Step{first.keep * then.keep, product(first.add, then.keep) + then.add};
        });
    each(n, [=] __device__(long i) { h[i] = upto[i].add; });
}
