#include "reference.cuh"

// The new policy is near the old. Bell-shaped advantages keep a serial float sum free of bias.
void prepare(float *advantages, float *log_pi, float *log_pi_old, float clip_eps, int B, int S,
             Random random)
{
    each((long)B * S, [=] __device__(long i) {
        advantages[i] += random.normal(i);
        log_pi[i] += log_pi_old[i];
    });
}

void reference(const float *advantages, const float *log_pi, const float *log_pi_old, Real *output,
               float clip_eps, int B, int S)
{
    long n = (long)B * S;
    const Real *total = sum_of(n, [=] __device__(long i) {
        double ratio = exp((double)log_pi[i] - log_pi_old[i]);
        double clipped = fmin(fmax(ratio, 1.0 - clip_eps), 1.0 + clip_eps);
        return fmin(ratio * advantages[i], clipped * advantages[i]);
    });
    each(1, [=] __device__(long) { *output = -*total / n; });
}
