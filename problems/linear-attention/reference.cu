#include "reference.cuh"

// Values follow their keys, or every query would get much the same average. The last key is large
// enough to be missed among all the others.
void prepare(float *, float *K, float *V, int M, int d, Random)
{
    each(M, d, [=] __device__(long j, long c) { V[j * d + c] += K[j * d + (c + 1) % d] / 2; });
    each(1, [=] __device__(long) { K[(long)M * d - 1] += M / 50; });
}

static const double *features(const float *x, long n)
{
    double *mapped = scratch<double>(n);
    each(n, [=] __device__(long i) { mapped[i] = x[i] > 0 ? x[i] + 1.0 : exp((double)x[i]); });
    return mapped;
}

void reference(const float *Q, const float *K, const float *V, Real *output, int M, int d)
{
    const double *queries = features(Q, (long)M * d), *keys = features(K, (long)M * d);
    // S, with z as one more column: first for each share of the tokens, then for all.
    long width = d + 1, shares = M / 512 + 1;
    Real *parts = scratch(shares * d * width);
    each(shares, d, width, [=] __device__(long share, long a, long c) {
        Real total = 0;
        for (long j = share; j < M; j += shares) {
            total += product(keys[j * d + a], c < d ? V[j * d + c] : 1);
        }
        parts[(a * width + c) * shares + share] = total;
    });
    const Real *state = sum_rows(d * width, shares, elements(parts, shares));
    const Real *sums = linear(queries, matrix(state, d, width), M, d, width);
    each(M, d, [=] __device__(long i, long c) {
        output[i * d + c] = sums[i * width + c] / sums[i * width + d];
    });
}
