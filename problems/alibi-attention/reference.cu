#include "reference.cuh"

void prepare(float *Q, float *, float *, int M, int, int d, float, Random)
{
    enlarge_some_queries(Q, M, d);
}

void reference(const float *Q, const float *K, const float *V, Real *output, int M, int N, int d,
               float alpha)
{
    attention(matrix(output, M, d), matrix(Q, M, d), matrix(K, N, d), matrix(V, N, d), {1, M, N, d},
              [=] __device__(long, long i, long j) { return (double)alpha * (i - j); });
}
