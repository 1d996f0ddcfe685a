#include "reference.cuh"

void prepare(float *Q, float *, float *, int M, int, int H, int D, Random)
{
    enlarge_some_queries(Q, M, H * D);
}

void reference(const float *Q, const float *K, const float *V, Real *output, int M, int N, int H,
               int D)
{
    attention(heads_in_rows(output, H * D, D), heads_in_rows(Q, H * D, D),
              heads_in_rows(K, H * D, D), heads_in_rows(V, H * D, D), {H, M, N, D});
}
