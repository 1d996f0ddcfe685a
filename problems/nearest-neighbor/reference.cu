#include "reference.cuh"

__device__ double squared_distance(const float *a, const float *b)
{
    double dx = (double)a[0] - b[0], dy = (double)a[1] - b[1], dz = (double)a[2] - b[2];
    return dx * dx + dy * dy + dz * dz;
}

// In order of x, the search can end at the first point that x alone puts no nearer than the best.
void reference(const float *points, Real *indices, int N)
{
    const Keyed *order = sorted(N, [=] __device__(long i) { return points[3 * i]; });
    float *ordered = scratch<float>(3L * N);
    each(N, 3, [=] __device__(long place, long axis) {
        ordered[3 * place + axis] = points[3 * order[place].index + axis];
    });
    each(N, [=] __device__(long place) {
        const float *self = ordered + 3 * place;
        double least = INFINITY;
        int nearest = 0;
        for (int step = -1; step <= 1; step += 2) {
            for (int j = place + step; j >= 0 && j < N; j += step) {
                double dx = (double)ordered[3 * j] - self[0];
                if (dx * dx >= least) break;
                double squared = squared_distance(self, ordered + 3 * j);
                if (squared < least) least = squared, nearest = j;
            }
        }
        indices[order[place].index] = order[nearest].index;
    });
}

void review(const float *points, Real *indices, int N, const int *given)
{
    each(N, [=] __device__(long i) {
        long j = given[i];
        if (j < 0 || j >= N || j == i) return;
        const float *self = points + 3 * i, origin[3] = {};
        double least = squared_distance(self, points + 3 * (long)indices[i].value);
        double slack = 1e-6 * (least + squared_distance(self, origin));
        if (squared_distance(self, points + 3 * j) <= least + slack) indices[i] = j;
    });
}
