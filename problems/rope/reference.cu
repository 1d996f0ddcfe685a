#include "reference.cuh"

// Both elements of a pair turn through the same angle.
void prepare(float *Q, float *cosines, float *sines, int M, int D, Random random)
{
    each(M, D / 2, [=] __device__(long row, long j) {
        long i = row * D + j;
        float half_turns = random.uniform(i, -1, 1);
        cosines[i] = cosines[i + D / 2] = cospif(half_turns);
        sines[i] = sines[i + D / 2] = sinpif(half_turns);
    });
}

void reference(const float *Q, const float *cosines, const float *sines, Real *output, int M, int D)
{
    each(M, D, [=] __device__(long row, long j) {
        long i = row * D + j;
        float partner = j < D / 2 ? -Q[i + D / 2] : Q[i - D / 2];
        output[i] = product(Q[i], cosines[i]) + product(partner, sines[i]);
    });
}
