#include "reference.cuh"

void prepare(float *rewards, float *log_pi, float *log_pi_old, float *log_ref, float clip_eps,
             float beta, int B, int G, int S, Random random)
{
    // A group has a clear winner, so that its deviation is far above rounding, or else no rewards.
    each(B, G, [=] __device__(long b, long g) {
        float &reward = rewards[b * G + g];
        if (b % 8 == 1 && b < B - 1) reward = 0;
        else if (g == random.below(b, b < B - 1 ? G : G - 1)) reward = 2 + fabsf(reward);
        else if (b == B - 1 && g == G - 1) reward = -2 - fabsf(reward);
    });
    // The last token, of a poor answer, has become far likelier, so that ignoring it shows.
    long n = (long)B * G * S;
    float surge = log(1 + 2e-6 * pow((double)n, 1.5));
    each(n, [=] __device__(long i) {
        log_pi[i] += log_pi_old[i];
        log_ref[i] += log_pi[i];
        if (i == n - 1) log_pi[i] = log_ref[i] = -14, log_pi_old[i] = -14 - surge;
    });
}

void reference(const float *rewards, const float *log_pi, const float *log_pi_old,
               const float *log_ref, Real *output, float clip_eps, float beta, int B, int G, int S)
{
    double *advantages = scratch<double>(B * G);
    each(B, G, [=] __device__(long b, long g) {
        const float *group = rewards + b * G;
        double sum = 0, squares = 0;
        for (int k = 0; k < G; k++) sum += group[k];
        double mean = sum / G;
        for (int k = 0; k < G; k++) squares += (group[k] - mean) * (group[k] - mean);
        advantages[b * G + g] = (group[g] - mean) / (sqrt(squares / G) + 1e-8);
    });
    long n = (long)B * G * S;
    const Real *total = sum_of(n, [=] __device__(long i) {
        double advantage = advantages[i / S], ratio = exp((double)log_pi[i] - log_pi_old[i]);
        double clipped = fmin(fmax(ratio, 1.0 - clip_eps), 1.0 + clip_eps);
        double d = (double)log_ref[i] - log_pi[i];
        return Real(fmin(ratio * advantage, clipped * advantage)) - beta * (exp(d) - d - 1);
    });
    each(1, [=] __device__(long) { *output = -*total / n; });
}
