#include "reference.cuh"

// One element of C before it is rounded and clamped.
struct Unrounded {
    const int8_t *A, *B;
    int N, K, zero_A, zero_B, zero_C;
    double scale;

    __device__ double operator()(long m, long n) const
    {
        int sum = 0;
        for (int k = 0; k < K; k++) sum += (A[m * K + k] - zero_A) * (B[k * N + n] - zero_B);
        return sum * scale + zero_C;
    }
};

void reference(const int8_t *A, const int8_t *B, Real *C, int M, int N, int K, float scale_A,
               float scale_B, float scale_C, int zero_A, int zero_B, int zero_C)
{
    Unrounded exact{A, B, N, K, zero_A, zero_B, zero_C, (double)scale_A * scale_B / scale_C};
    each(M, N, [=] __device__(long m, long n) {
        C[m * N + n] = fmin(fmax(rint(exact(m, n)), -128.0), 127.0);
    });
}

// Near a tie, the other neighbour is right too.
void review(const int8_t *A, const int8_t *B, Real *C, int M, int N, int K, float scale_A,
            float scale_B, float scale_C, int zero_A, int zero_B, int zero_C, const int8_t *answer)
{
    Unrounded exact{A, B, N, K, zero_A, zero_B, zero_C, (double)scale_A * scale_B / scale_C};
    each(M, N, [=] __device__(long m, long n) {
        double given = answer[m * N + n];
        if (fabs(given - C[m * N + n].value) == 1 && fabs(given - exact(m, n)) <= 0.505) {
            C[m * N + n] = given;
        }
    });
}
