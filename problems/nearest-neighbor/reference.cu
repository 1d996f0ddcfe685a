#include "reference.cuh"

__device__ double squared_distance(const float *a, const float *b)
{
    double dx = (double)a[0] - b[0], dy = (double)a[1] - b[1], dz = (double)a[2] - b[2];
    return dx * dx + dy * dy + dz * dz;
}

void reference(const float *points, Real *indices, int N)
{
    each(N, [=] __device__(long i) {
        double least = INFINITY;
        int nearest = 0;
        for (int j = 0; j < N; j++) {
            double squared = squared_distance(points + 3 * i, points + 3 * j);
            if (j != i && squared < least) least = squared, nearest = j;
        }
        indices[i] = nearest;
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
