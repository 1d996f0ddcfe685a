#include "reference.cuh"

// Few queries see the last key, so it is made to resemble the last query, and thus to matter.
// Some queries are so large that exp overflows unless the greatest score is subtracted.
void prepare(float *Q, float *K, float *, int M, int d, int, int, Random)
{
    each(d, [=] __device__(long c) { K[(M - 1L) * d + c] = Q[(M - 1L) * d + c] / 2; });
    each(M, d, [=] __device__(long i, long c) { Q[i * d + c] *= i % 16 == 5 ? 64 : 1; });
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
    long slots = num_sinks + window_size;
    Real *weights = scratch(M * slots);
    each(M, slots, [=] __device__(long i, long slot) {
        long j = key(i, slot);
        Real score = 0;
        for (int c = 0; j >= 0 && c < d; c++) score += product(Q[i * d + c], K[j * d + c]);
        weights[i * slots + slot] = j >= 0 ? score / sqrt((double)d) : Real(-INFINITY);
    });
    softmax_rows(weights, M, slots, elements(weights, slots));
    each(M, d, [=] __device__(long i, long c) {
        Real total = 0;
        for (long slot = 0; slot < slots; slot++) {
            long j = key(i, slot);
            if (j >= 0) total += product(weights[i * slots + slot], V[j * d + c]);
        }
        output[i * d + c] = total;
    });
}
