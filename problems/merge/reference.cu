#include "reference.cuh"

// A curve that rises at a changing pace, so that the lists take turns in stretches of many lengths.
// It is rounded to one of `levels` values, so that there are ties.
static void fill_rising(float *list, long n, long levels, Random random)
{
    double waves = random.uniform(-1, 20, 500), start = random.uniform(-2, -0.55, -0.45);
    each(n, [=] __device__(long i) {
        double t = (i + random.uniform(i)) / n, height = start + t + 0.9 * sin(waves * t) / waves;
        list[i] = 2000 * fmin(fmax(floor(height * levels + 0.5) / levels, -0.6), 0.6);
    });
}

void prepare(float *A, float *B, int M, int N, Random random)
{
    fill_rising(A, M, M + N + 8, random.stream(0));
    fill_rising(B, N, M + N + 8, random.stream(1));
}

// How many of the list are below x, or if `ties`, at most x.
__device__ long count_before(const float *list, long n, float x, bool ties)
{
    long low = 0;
    while (low < n) {
        long middle = (low + n) / 2;
        if (list[middle] < x || (ties && list[middle] == x)) low = middle + 1;
        else n = middle;
    }
    return low;
}

void reference(const float *A, const float *B, Real *C, int M, int N)
{
    each(M, [=] __device__(long i) { C[i + count_before(B, N, A[i], false)] = A[i]; });
    each(N, [=] __device__(long j) { C[j + count_before(A, M, B[j], true)] = B[j]; });
}
