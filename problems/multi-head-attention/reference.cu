#include "reference.cuh"

void prepare(float *Q, float *, float *, int N, int d_model, int, Random)
{
    enlarge_some_queries(Q, N, d_model);
}

void reference(const float *Q, const float *K, const float *V, Real *output, int N, int d_model,
               int h)
{
    long dk = d_model / h;
    attention(heads_in_rows(output, d_model, dk), heads_in_rows(Q, d_model, dk),
              heads_in_rows(K, d_model, dk), heads_in_rows(V, d_model, dk), {h, N, N, dk});
}
