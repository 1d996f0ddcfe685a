#include "reference.cuh"

constexpr float GRAIN = 0x1p-24f;

// Each row's sum of the probabilities at or above lowest(row): exact, as they are whole grains.
template <class Lowest> const float *mass_from(const float *probs, long B, long V, Lowest lowest)
{
    float *mass = scratch<float>(B);
    long lanes = V / 128 + 1;
    each(B, lanes, [=] __device__(long b, long lane) {
        float least = lowest(b), sum = 0;
        for (long v = lane; v < V; v += lanes) sum += probs[b * V + v] >= least ? probs[b * V + v] : 0;
        atomicAdd(&mass[b], sum);
    });
    return mass;
}

struct Draw {
    int token;
    float middle; // the uniform number at the middle of the token's share
};

static const Draw *sample(const float *probs, const float *uniform, float top_p, long B, long V)
{
    // The threshold is built from its highest bit down.
    float *threshold = scratch<float>(B);
    for (float bit = 0.5; bit >= GRAIN; bit /= 2) {
        const float *mass =
            mass_from(probs, B, V, [=] __device__(long b) { return threshold[b] + bit; });
        each(B, [=] __device__(long b) { threshold[b] += mass[b] >= top_p ? bit : 0; });
    }
    const float *mass = mass_from(probs, B, V, elements(threshold));
    Draw *draws = scratch<Draw>(B);
    each(B, [=] __device__(long b) {
        double sum = 0, target = (double)uniform[b] * mass[b], least = threshold[b], p = 0;
        int v = 0;
        for (; v < V && sum <= target; v++) {
            p = probs[b * V + v];
            if (p >= least) sum += p;
        }
        draws[b] = {v - 1, (float)((sum - p / 2) / mass[b])};
    });
    return draws;
}

// Probabilities fall off as a power of a random rank, and both ends of a row rank high. Each
// uniform number then moves to the middle of the token that it draws.
void prepare(float *probs, float *uniform, float top_p, int B, int V, Random random)
{
    each(B, V, [=] __device__(long b, long v) {
        float rank = 1 + probs[b * V + v] * (v == 0 || v == V - 1 ? 3 : V);
        probs[b * V + v] = powf(rank, -(float)random.uniform(b, 1.3, 2));
    });
    const Real *totals = sum_rows(B, V, elements(probs, V));
    each(B, V, [=] __device__(long b, long v) {
        probs[b * V + v] = floor(probs[b * V + v] / totals[b].value / GRAIN) * GRAIN;
    });
    const Real *rounded = sum_rows(B, V, elements(probs, V));
    each(B, [=] __device__(long b) {
        probs[b * V] += 1 - rounded[b].value;
        uniform[b] *= 1 - GRAIN;
    });
    const Draw *draws = sample(probs, uniform, top_p, B, V);
    each(B, [=] __device__(long b) { uniform[b] = draws[b].middle; });
}

void reference(const float *probs, const float *uniform, Real *tokens, float top_p, int B, int V)
{
    const Draw *draws = sample(probs, uniform, top_p, B, V);
    each(B, [=] __device__(long b) { tokens[b] = draws[b].token; });
}
