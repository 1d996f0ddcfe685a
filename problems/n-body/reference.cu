#include "reference.cuh"

void prepare(float *bodies, int N, float softening, Random random)
{
    each(N, [=] __device__(long i) { bodies[4 * i + 3] = random.uniform(i, 0.25, 1); });
}

void reference(const float *bodies, Real *accelerations, int N, float softening)
{
    each(N, [=] __device__(long i) {
        Real total[3] = {0, 0, 0};
        for (int j = 0; j < N; j++) {
            double d[3], squared = (double)softening * softening;
            for (int axis = 0; axis < 3; axis++) {
                d[axis] = (double)bodies[4 * j + axis] - bodies[4 * i + axis];
                squared += d[axis] * d[axis];
            }
            double inverse = rsqrt(squared), pull = bodies[4 * j + 3] * inverse * inverse * inverse;
            for (int axis = 0; axis < 3; axis++) total[axis] += product(pull, d[axis]);
        }
        for (int axis = 0; axis < 3; axis++) accelerations[3 * i + axis] = total[axis];
    });
}
