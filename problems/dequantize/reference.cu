#include "reference.cuh"

void reference(const float *X, const float *S, Real *Y, int M, int N, int TILE_SIZE)
{
    long across = (N + TILE_SIZE - 1) / TILE_SIZE;
    each(M, N, [=] __device__(long r, long c) {
        Y[r * N + c] = product(X[r * N + c], S[r / TILE_SIZE * across + c / TILE_SIZE]);
    });
}
