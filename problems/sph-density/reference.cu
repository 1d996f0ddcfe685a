#include "reference.cuh"

// Some particles rest on the faces of the cube.
void prepare(float *positions, float *masses, int N, float h, Random random)
{
    each(3L * N, [=] __device__(long i) {
        if (random.below(i, 256) == 0) positions[i] = roundf(positions[i]);
    });
}

__device__ int cell_of(double x, int side) { return max(0, min(side - 1, int(x * side))); }

// Each cell of a grid has a linked list of its particles, which count from 1.
void reference(const float *positions, const float *masses, Real *densities, int N, float h)
{
    int side = ceil(1 / h), *heads = scratch<int>(side * side * side), *next = scratch<int>(N);
    double radius = h, scale = 315 / (64 * M_PI * pow(radius, 9));
    each(N, [=] __device__(long i) {
        int cell = 0;
        for (int axis = 0; axis < 3; axis++) cell = cell * side + cell_of(positions[3 * i + axis], side);
        next[i] = atomicExch(&heads[cell], (int)i + 1);
    });
    each(N, [=] __device__(long i) {
        const float *p = positions + 3 * i;
        double total = 0;
        for (int x = cell_of(p[0] - radius, side); x <= cell_of(p[0] + radius, side); x++)
        for (int y = cell_of(p[1] - radius, side); y <= cell_of(p[1] + radius, side); y++)
        for (int z = cell_of(p[2] - radius, side); z <= cell_of(p[2] + radius, side); z++) {
            for (int j = heads[(x * side + y) * side + z] - 1; j >= 0; j = next[j] - 1) {
                double room = radius * radius;
                for (int axis = 0; axis < 3; axis++) {
                    double d = (double)positions[3 * j + axis] - p[axis];
                    room -= d * d;
                }
                if (room > 0) total += masses[j] * room * room * room;
            }
        }
        densities[i] = scale * total;
    });
}
