#include "reference.cuh"

void reference(const float *particles, Real *position, Real *velocity, Real *charge, int N)
{
    each(N, [=] __device__(long i) {
        for (long k = 0; k < 3; k++) {
            position[k * N + i] = particles[7 * i + k];
            velocity[k * N + i] = particles[7 * i + 3 + k];
        }
        charge[i] = particles[7 * i + 6];
    });
}
