#include "reference.cuh"

// Few queries see the last key, so it is made to resemble the last query, and thus to matter.
void prepare(float *Q, float *K, float *, int M, int d, Random)
{
    each(d, [=] __device__(long c) { K[(M - 1L) * d + c] = Q[(M - 1L) * d + c] / 2; });
    enlarge_some_queries(Q, M, d);
}

void reference(const float *Q, const float *K, const float *V, Real *output, int M, int d)
{
    attention(matrix(output, M, d), matrix(Q, M, d), matrix(K, M, d), matrix(V, M, d), {1, M, M, d},
              [=] __device__(long, long i, long j) { return j <= i ? 0.0 : -INFINITY; });
}
