#include "reference.cuh"

// Some queries are so large that exp overflows unless the greatest score is subtracted.
void prepare(float *Q, float *, float *, int M, int, int d, float, Random)
{
    each(M, d, [=] __device__(long i, long c) { Q[i * d + c] *= i % 16 == 5 ? 64 : 1; });
}

void reference(const float *Q, const float *K, const float *V, Real *output, int M, int N, int d,
               float alpha)
{
    attention(matrix(output, M, d), matrix(Q, M, d), matrix(K, N, d), matrix(V, N, d), {1, M, N, d},
              [=] __device__(long, long i, long j) { return (double)alpha * (i - j); });
}
