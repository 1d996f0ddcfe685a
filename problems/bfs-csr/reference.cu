#include "reference.cuh"

// Shares out the edges by weights that follow a power law. An eighth of the vertices get none, and
// the source gets enough for the search to take off.
void prepare(int *offsets, int *targets, int V, int E, int source, Random random)
{
    long *upto = scratch<long>(V);
    scan(upto, V, [=] __device__(long v) {
        if (v == source) return 160L;
        return random.stream(1).below(v, 8) ? long(16 * pow(random.uniform(v) + 1e-4, -0.6)) : 0L;
    });
    each(V + 1, [=] __device__(long v) { offsets[v] = v ? upto[v - 1] * E / upto[V - 1] : 0; });
}

void reference(const int *offsets, const int *targets, Real *distances, int V, int E, int source)
{
    int *level = scratch<int>(V), *touched = scratch<int>(V), *deepest = scratch<int>(1);
    each(V, [=] __device__(long v) { level[v] = v == source ? 0 : -1; });
    for (int d = 0; fetch(deepest) == d; d++) {
        each(V, [=] __device__(long v) {
            if (level[v] != d) return;
            for (int e = offsets[v]; e < offsets[v + 1]; e++) touched[targets[e]] = 1;
        });
        each(V, [=] __device__(long v) {
            if (touched[v] && level[v] < 0) level[v] = *deepest = d + 1;
        });
    }
    each(V, [=] __device__(long v) { distances[v] = level[v]; });
}
