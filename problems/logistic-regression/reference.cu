#include "reference.cuh"

void prepare(float *X, float *y, int n_samples, int n_features, Random random)
{
    long n = n_features;
    double *truth = scratch<double>(n);
    each(n, [=] __device__(long j) { truth[j] = random.uniform(j, -3, 3) / sqrt((double)n); });
    // Labels follow a hidden model.
    each(n_samples, [=] __device__(long s) {
        double score = 0;
        for (long j = 0; j < n; j++) score += X[s * n + j] * truth[j];
        y[s] = y[s] < sigmoid(score).value;
    });
    // Each feature has a pair of equal samples with opposite labels, which no plane can separate.
    each(n, n, [=] __device__(long pair, long j) {
        X[(2 * pair + 1) * n + j] = X[2 * pair * n + j] += j == pair ? 3 : 0;
        if (j == 0) y[2 * pair] = 0, y[2 * pair + 1] = 1;
    });
    // The last sample goes against the model, strongly enough to move the answer.
    each(1, [=] __device__(long) {
        X[n_samples * n - 1] = copysign(1 + n_samples / 2000.0, -truth[n - 1]);
        y[n_samples - 1] = 1;
    });
}

// Newton's method, until it stands still.
void reference(const float *X, const float *y, Real *beta, int n_samples, int n_features)
{
    long n = n_features, parts = (n_samples + 1023) / 1024, cells = n * (n + 1);
    double *p = scratch<double>(n_samples), *partial = scratch<double>(parts * cells);
    double *system = scratch<double>(cells);
    int *last_move = scratch<int>(1);
    for (int step = 1; step <= 30 && fetch(last_move) == step - 1; step++) {
        each(n_samples, [=] __device__(long s) {
            double score = 0;
            for (long j = 0; j < n; j++) score += X[s * n + j] * beta[j].value;
            p[s] = sigmoid(score).value;
        });
        // The Hessian, with the gradient as its last column.
        each(parts, n, n + 1, [=] __device__(long part, long i, long j) {
            double sum = 0;
            for (long s = part; s < n_samples; s += parts) {
                sum += X[s * n + i] * (j < n ? p[s] * (1 - p[s]) * X[s * n + j] : y[s] - p[s]);
            }
            partial[part * cells + i * (n + 1) + j] = sum;
        });
        each(cells, [=] __device__(long cell) {
            double sum = 0;
            for (long part = 0; part < parts; part++) sum += partial[part * cells + cell];
            system[cell] = sum;
        });
        eliminate(system, n);
        each(n, [=] __device__(long j) {
            double change = system[j * (n + 1) + n] / system[j * (n + 1) + j];
            beta[j] = beta[j].value + change;
            if (fabs(change) > 1e-7) atomicMax(last_move, step);
        });
    }
}
