#include "reference.cuh"

void reference(const float *Q, const float *K, const float *V, const float *dO, Real *dQ, Real *dK,
               Real *dV, int M, int N, int d)
{
    double scale = 1 / sqrt((double)d);
    Real *P = linear(Q, matrix(K, N, d).transposed(), M, d, N);
    softmax_rows(P, M, N, [=] __device__(long i, long j) { return product(P[i * N + j], scale); });
    const Real *dP = linear(dO, matrix(V, N, d).transposed(), M, d, N);
    const Real *delta =
        sum_rows(M, N, [=] __device__(long i, long j) { return P[i * N + j] * dP[i * N + j]; });
    Real *dS = scratch((long)M * N);
    each((long)M * N, [=] __device__(long at) { dS[at] = P[at] * (dP[at] - delta[at / N]) * scale; });
    matmul(matrix(dQ, M, d), matrix(dS, M, N), matrix(K, N, d), M, N, d);
    matmul(matrix(dK, N, d), matrix(dS, M, N).transposed(), matrix(Q, M, d), N, M, d);
    matmul(matrix(dV, N, d), matrix(P, M, N).transposed(), matrix(dO, M, d), N, M, d);
}
