#include "reference.cuh"

// Each sixteenth of the array has its own typical length of segment. The last flag is usually set.
void prepare(float *values, int *flags, int N, Random random)
{
    int scales = fmin(17, log2(N) + 1);
    each(N, [=] __device__(long i) {
        long length = 2L << random.stream(1).below(16 * i / N, scales);
        flags[i] = i == 0 || (i == N - 1 ? random.below(i, 4) > 0 : random.below(i, length) == 0);
    });
}

struct Stretch {
    Real sum; // since its last flag
    bool flagged;
};

void reference(const float *values, const int *flags, Real *output, int N)
{
    Stretch *upto = scratch<Stretch>(N);
    scan(
        upto, N, [=] __device__(long i) { return Stretch{values[i], flags[i] != 0}; },
        [] __device__(Stretch a, Stretch b) {
            return b.flagged ? b : Stretch{a.sum + b.sum, a.flagged};
        });
    // The inclusive sum's magnitude allows for finding that, and subtracting the element.
    each(N, [=] __device__(long i) {
        output[i] = {i == 0 || flags[i] ? 0 : upto[i - 1].sum.value, upto[i].sum.magnitude};
    });
}
