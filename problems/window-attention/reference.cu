#include "reference.cuh"

void prepare(float *Q, float *, float *, int M, int d, int, Random)
{
    enlarge_some_queries(Q, M, d);
}

void reference(const float *Q, const float *K, const float *V, Real *output, int M, int d,
               int window_size)
{
    // The key in a slot of query i's window; negative where there is none.
    auto key = [=] __device__(long i, long slot) {
        long j = i - window_size + slot;
        return j < M ? j : -1;
    };
    attention_in_slots(output, Q, K, V, M, d, 2 * window_size + 1, key);
}
