#include "reference.cuh"

void reference(const float *Q, const float *K, const float *V, Real *output, int seq_len, int d,
               float gamma)
{
    double *decay = scratch<double>(seq_len);
    each(seq_len, [=] __device__(long steps) {
        decay[steps] = pow((double)gamma, (double)steps) / sqrt((double)d);
    });
    Real *weights = scratch((long)seq_len * seq_len);
    each(seq_len, seq_len, [=] __device__(long n, long m) {
        if (m > n) return;
        Real score = 0;
        for (int c = 0; c < d; c++) score += product(Q[n * d + c], K[m * d + c]);
        weights[n * seq_len + m] = product(score, decay[n - m]);
    });
    each(seq_len, d, [=] __device__(long n, long c) {
        Real total = 0;
        for (long m = 0; m <= n; m++) total += product(weights[n * seq_len + m], V[m * d + c]);
        output[n * d + c] = total;
    });
}
