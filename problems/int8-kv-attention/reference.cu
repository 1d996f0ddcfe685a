#include "reference.cuh"

// Each head's newest key resembles its query, so that it matters however long the cache is.
void prepare(float *Q, int8_t *K, int8_t *, float *, float *, int heads, int seq_len, int d, Random)
{
    each(heads, d, [=] __device__(long h, long c) {
        K[((h + 1) * seq_len - 1) * d + c] = (int8_t)(32 * Q[h * d + c]);
    });
}

void reference(const float *Q, const int8_t *K, const int8_t *V, const float *k_scale,
               const float *v_scale, Real *output, int heads, int seq_len, int d)
{
    Real *weights = scratch((long)heads * seq_len);
    each(heads, seq_len, [=] __device__(long h, long j) {
        long row = h * seq_len + j;
        Real score = 0;
        for (int c = 0; c < d; c++) score += product(Q[h * d + c], K[row * d + c]);
        weights[row] = score * k_scale[row] / sqrt((double)d);
    });
    softmax_rows(weights, heads, seq_len, elements(weights, seq_len));
    const Real *sums = sum_rows(heads * d, seq_len, [=] __device__(long i, long j) {
        long row = i / d * seq_len + j;
        return product(weights[row], (double)v_scale[row] * V[row * d + i % d]);
    });
    each(heads * d, [=] __device__(long i) { output[i] = sums[i]; });
}
