#include "reference.cuh"

// Most pairs are already ranked well, and a few thousand hold nearly all the loss: a float sum is
// then accurate in any order. The ends of a long batch are ranked so badly that exp overflows.
void prepare(float *chosen, float *rejected, float *chosen_ref, float *rejected_ref, float beta,
             int B, Random random)
{
    Random hard = random.stream(0), shifts = random.stream(1);
    each(B, [=] __device__(long i) {
        double z = hard.below(i, B) < 4096 ? random.uniform(i, -4, 4) : random.uniform(i, 25, 40);
        if (B > 64 && (i == 0 || i == B - 1)) z = random.uniform(i, -110, -95);
        // Both answers shift alike, so that no two arrays give the margin away.
        double shift = shifts.uniform(i, -500, 0);
        chosen[i] += chosen_ref[i] + shift + fmin(z, 0.0) / beta;
        rejected[i] += rejected_ref[i] + shift - fmax(z, 0.0) / beta;
    });
}

void reference(const float *chosen, const float *rejected, const float *chosen_ref,
               const float *rejected_ref, Real *output, float beta, int B)
{
    const Real *total = sum_of(B, [=] __device__(long i) {
        Real z = (Real(chosen[i]) - rejected[i] - chosen_ref[i] + rejected_ref[i]) * beta;
        double loss = softplus(-z).value;
        // The tolerance is that of a long sum. Rounding in z, and in 1 + exp(-z), needs far less.
        double rounding = sigmoid(-z).value * z.magnitude + (z.value < 20 ? 2 : 0);
        return Real(loss, loss + 0.02 * rounding);
    });
    each(1, [=] __device__(long) { *output = *total / B; });
}
