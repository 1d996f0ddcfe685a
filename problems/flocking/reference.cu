#include "reference.cuh"

// Positions crowd towards one corner. They are multiples of 3/16, so that a squared distance is a
// multiple of 9/256, and never within 0.003 of 25.
void prepare(float *agents, int N, Random random)
{
    double steps = 20 * sqrt(N);
    each(N, 2, [=] __device__(long i, long axis) {
        double u = random.uniform(2 * i + axis);
        agents[4 * i + axis] = 0.1875 * floor(steps * (u * u - 0.5));
    });
}

void reference(const float *agents, Real *agents_next, int N)
{
    each(N, [=] __device__(long i) {
        const float *self = agents + 4 * i;
        Real total[2] = {0, 0};
        int count = 0;
        for (int j = 0; j < N; j++) {
            // Float is enough for this test, since no pair is near the threshold.
            float dx = agents[4 * j] - self[0], dy = agents[4 * j + 1] - self[1];
            if (dx * dx + dy * dy >= 25 || j == i) continue;
            for (int axis = 0; axis < 2; axis++) total[axis] += agents[4 * j + 2 + axis];
            count++;
        }
        for (int axis = 0; axis < 2; axis++) {
            Real v = self[2 + axis];
            if (count) v += 0.05 * (total[axis] / count - v);
            agents_next[4 * i + axis] = v + self[axis];
            agents_next[4 * i + 2 + axis] = v;
        }
    });
}
