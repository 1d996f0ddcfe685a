#include "reference.cuh"

// Some queries are so large that exp overflows unless the greatest score is subtracted.
void prepare(float *Q, float *, float *, int N, int d_model, int, Random)
{
    each(N, d_model, [=] __device__(long i, long c) { Q[i * d_model + c] *= i % 16 == 5 ? 64 : 1; });
}

void reference(const float *Q, const float *K, const float *V, Real *output, int N, int d_model,
               int h)
{
    long dk = d_model / h;
    attention(heads_in_rows(output, d_model, dk), heads_in_rows(Q, d_model, dk),
              heads_in_rows(K, d_model, dk), heads_in_rows(V, d_model, dk), {h, N, N, dk});
}
