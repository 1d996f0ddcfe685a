#include "reference.cuh"

// Few queries see the last key, so it is made to resemble the last query, and thus to matter.
void prepare(float *Q, float *K, float *, int M, int d, int, int, Random)
{
    each(d, [=] __device__(long c) { K[(M - 1L) * d + c] = Q[(M - 1L) * d + c] / 2; });
    enlarge_some_queries(Q, M, d);
}

void reference(const float *Q, const float *K, const float *V, Real *output, int M, int d,
               int num_sinks, int window_size)
{
    // The key in a slot of query i: the sinks, then the window backwards. -1 where there is none.
    auto key = [=] __device__(long i, long slot) {
        if (slot < num_sinks) return slot <= i ? slot : -1;
        long j = i - (slot - num_sinks);
        return j >= num_sinks ? j : -1;
    };
    attention_in_slots(output, Q, K, V, M, d, num_sinks + window_size, key);
}
