#include "reference.cuh"

// Some queries are so large that exp overflows unless the greatest score is subtracted.
void prepare(float *Q, float *, float *, int M, int d, int, Random)
{
    each(M, d, [=] __device__(long i, long c) { Q[i * d + c] *= i % 16 == 5 ? 64 : 1; });
}

void reference(const float *Q, const float *K, const float *V, Real *output, int M, int d,
               int window_size)
{
    // The key in a slot of query i's window; negative where there is none.
    auto key = [=] __device__(long i, long slot) {
        long j = i - window_size + slot;
        return j < M ? j : -1;
    };
    long slots = 2 * window_size + 1;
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
