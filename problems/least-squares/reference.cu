#include "reference.cuh"

// A few random rows may be nearly dependent. A heavier diagonal keeps them well conditioned.
void prepare(float *X, float *, int, int n_features, Random)
{
    each(n_features, [=] __device__(long j) { X[j * n_features + j] += 3; });
}

void reference(const float *X, const float *y, Real *beta, int n_samples, int n_features)
{
    long n = n_features;
    double *system = scratch<double>(n * (n + 1)), *lengths = scratch<double>(n);
    each(n, n + 1, [=] __device__(long i, long j) {
        const float *other = j < n ? X + j : y;
        long stride = j < n ? n : 1;
        double sum = 0;
        for (int s = 0; s < n_samples; s++) sum += (double)X[s * n + i] * other[s * stride];
        system[i * (n + 1) + j] = sum;
        if (i == j) lengths[j] = sqrt(sum);
    });
    eliminate(system, n);
    const Real *squares = sum_of(n_samples, [=] __device__(long s) { return product(y[s], y[s]); });
    each(n, [=] __device__(long j) {
        double value = system[j * (n + 1) + n] / system[j * (n + 1) + j];
        beta[j] = Real(value, fabs(value) + sqrt(squares->value / n_samples) / lengths[j]);
    });
}
