#include "reference.cuh"

// Positions crowd towards one corner, of a field that grows with the flock until it spans 2,000.
// They are multiples of 3/16, so that a squared distance is a multiple of 9/256, and never within
// 0.003 of 25.
void prepare(float *agents, int N, Random random)
{
    double steps = fmin(20 * sqrt(N), 10666);
    each(N, 2, [=] __device__(long i, long axis) {
        double u = random.uniform(2 * i + axis);
        agents[4 * i + axis] = 0.1875 * floor(steps * (u * u - 0.5));
    });
}

// In order of x, an agent's neighbours come before the first agent that is 5 away in x alone.
void reference(const float *agents, Real *agents_next, int N)
{
    const Keyed *order = sorted(N, [=] __device__(long i) { return agents[4 * i]; });
    float2 *positions = scratch<float2>(N);
    each(N, [=] __device__(long place) {
        const float *agent = agents + 4 * order[place].index;
        positions[place] = {agent[0], agent[1]};
    });
    each(N, [=] __device__(long place) {
        long i = order[place].index;
        const float *self = agents + 4 * i;
        Real total[2] = {0, 0};
        int count = 0;
        for (int step = -1; step <= 1; step += 2) {
            for (int j = place + step; j >= 0 && j < N; j += step) {
                // Float is enough for these tests, since no pair is near the threshold.
                float dx = positions[j].x - self[0], dy = positions[j].y - self[1];
                if (dx * dx >= 25) break;
                if (dx * dx + dy * dy >= 25) continue;
                const float *other = agents + 4 * order[j].index;
                for (int axis = 0; axis < 2; axis++) total[axis] += other[2 + axis];
                count++;
            }
        }
        for (int axis = 0; axis < 2; axis++) {
            Real v = self[2 + axis];
            if (count) v += 0.05 * (total[axis] / count - v);
            agents_next[4 * i + axis] = v + self[axis];
            agents_next[4 * i + 2 + axis] = v;
        }
    });
}
