#include "reference.cuh"

// Sixteenths, plus a smaller part that differs for each expert, rule out ties. Each row has its own
// level, and at some levels the whole row is negative.
void prepare(float *logits, int M, int E, int, Random random)
{
    each(M, E, [=] __device__(long m, long e) {
        float fine = (e ^ random.bits(m) % 256) / 4096.0f, level = random.below(m, 21) - 10;
        logits[m * E + e] = level + floorf(16 * logits[m * E + e]) / 16 + fine;
    });
}

void reference(const float *logits, Real *weights, Real *indices, int M, int E, int k)
{
    each(M, [=] __device__(long m) {
        float previous = INFINITY;
        for (int pick = 0; pick < k; pick++) {
            float best = -INFINITY;
            int chosen = 0;
            for (int e = 0; e < E; e++) {
                float logit = logits[m * E + e];
                if (logit < previous && logit > best) best = logit, chosen = e;
            }
            indices[m * k + pick] = chosen;
            weights[m * k + pick] = previous = best;
        }
    });
    softmax_rows(weights, M, k, elements(weights, k));
    refresh(weights, (long)M * k);
}
