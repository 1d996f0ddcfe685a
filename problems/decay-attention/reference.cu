#include "reference.cuh"

// The weights of all pairs would not fit in memory. So only the pairs within a chunk are taken
// directly, and the earlier tokens come through the sum of their faded outer products. Regrouping
// the terms changes neither a value nor its magnitude.
constexpr int CHUNK = 32;

void reference(const float *Q, const float *K, const float *V, Real *output, int seq_len, int d,
               float gamma)
{
    double *decay = scratch<double>(CHUNK);
    each(CHUNK, [=] __device__(long steps) {
        decay[steps] = pow((double)gamma, (double)steps) / sqrt((double)d);
    });
    // The past as the first token of each chunk sees it.
    Real *states = scratch((long)(seq_len + CHUNK - 1) / CHUNK * d * d);
    each(d, d, [=] __device__(long r, long c) {
        Real state = 0;
        for (long m = 0; m < seq_len; m++) {
            if (m % CHUNK == 0) states[(m / CHUNK * d + r) * d + c] = state;
            state = product(state + product(K[m * d + r], V[m * d + c]), gamma);
        }
    });
    Real *weights = scratch((long)seq_len * CHUNK);
    each(seq_len, CHUNK, [=] __device__(long n, long back) {
        if (back > n % CHUNK) return;
        Real score = 0;
        for (int c = 0; c < d; c++) score += product(Q[n * d + c], K[(n - back) * d + c]);
        weights[n * CHUNK + back] = product(score, decay[back]);
    });
    each(seq_len, d, [=] __device__(long n, long c) {
        Real past = 0;
        for (int r = 0; r < d; r++)
            past += product(states[(n / CHUNK * d + r) * d + c], Q[n * d + r]);
        Real total = product(past, decay[n % CHUNK]);
        for (long back = 0; back <= n % CHUNK; back++)
            total += product(weights[n * CHUNK + back], V[(n - back) * d + c]);
        output[n * d + c] = total;
    });
}
