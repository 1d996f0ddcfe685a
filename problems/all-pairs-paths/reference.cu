#include "reference.cuh"

// Adding a height for the source and taking away one for the target makes some edges negative, and
// leaves every cycle positive. Some vertices have no way in.
void prepare(float *dist, int N, Random random)
{
    Random heights = random.stream(1), closed = random.stream(2);
    each(N, N, [=] __device__(long i, long j) {
        float &edge = dist[i * N + j];
        edge = floorf(64 * edge) / 64 + (heights.below(i, 100) - heights.below(j, 100));
        if (random.uniform(i * N + j) > 0.4 || closed.below(j, 16) == 0) edge = INFINITY;
        if (i == j) edge = 0;
    });
}

void reference(const float *dist, Real *output, int N)
{
    double *d = scratch<double>((long)N * N);
    each((long)N * N, [=] __device__(long i) { d[i] = dist[i]; });
    for (int k = 0; k < N; k++) {
        each(N, N, [=] __device__(long i, long j) {
            double through = d[i * N + k] + d[k * N + j];
            if (through < d[i * N + j]) d[i * N + j] = through;
        });
    }
    each((long)N * N, [=] __device__(long i) { output[i] = d[i]; });
}
