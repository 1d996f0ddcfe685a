#include "reference.cuh"

void reference(const float *rewards, const float *values, Real *advantages, float gamma, float lam,
               int B, int S)
{
    each(B, [=] __device__(long b) {
        Real advantage = 0;
        float next = 0;
        for (long i = b * S + S - 1; i >= b * S; i--) {
            Real surprise = product(gamma, next) + rewards[i] - values[i];
            advantages[i] = advantage = surprise + product(advantage, (double)gamma * lam);
            next = values[i];
        }
    });
}
