#include "reference.cuh"

// Some queries are so large that exp overflows unless the greatest score is subtracted.
void prepare(float *Q, float *, float *, int M, int, int H, int D, Random)
{
    each(M, H * D, [=] __device__(long i, long c) { Q[i * H * D + c] *= i % 16 == 5 ? 64 : 1; });
}

void reference(const float *Q, const float *K, const float *V, Real *output, int M, int N, int H,
               int D)
{
    attention(heads_in_rows(output, H * D, D), heads_in_rows(Q, H * D, D),
              heads_in_rows(K, H * D, D), heads_in_rows(V, H * D, D), {H, M, N, D});
}
