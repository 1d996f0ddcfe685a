#include "reference.cuh"

// A signed permutation plus dense noise. It is close to a rotation, so its powers keep their size
// without settling down, and no grouping of the products loses accuracy.
void prepare(float *input, int N, int, Random random)
{
    each((long)N * N, [=] __device__(long i) { input[i] /= 3 * sqrtf(N); });
    each(N, [=] __device__(long row) {
        input[row * N + random.shuffled(row, N)] += random.stream(1).below(row, 2) ? 1 : -1;
    });
}

void reference(const float *input, Real *output, int N, int P)
{
    long n = (long)N * N;
    Real *power = scratch(n), *next = scratch(n);
    each(n, [=] __device__(long i) { power[i] = input[i]; });
    for (int p = 1; p < P; p++) {
        matmul(matrix(next, N, N), matrix(power, N, N), matrix(input, N, N), N, N, N);
        Real *done = next;
        next = power;
        power = done;
    }
    const Real *squares = sum_of(n, [=] __device__(long i) { return power[i].value * power[i].value; });
    each(n, [=] __device__(long i) {
        output[i] = Real(power[i].value, fabs(power[i].value) + sqrt(squares->value / n));
    });
}
