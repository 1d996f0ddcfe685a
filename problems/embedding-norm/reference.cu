#include "reference.cuh"

// The ends of a row lie far apart, so that even two elements have a variance that floats can measure.
void prepare(int *, int *, float *tokens, float *, float *, float *, int, int, int V, int, int D,
             float, Random)
{
    each(V, [=] __device__(long v) {
        tokens[v * D] += 2;
        tokens[v * D + D - 1] -= 2;
    });
}

void reference(const int *token_ids, const int *position_ids, const float *tokens,
               const float *positions, const float *gamma, const float *beta, Real *output, int B,
               int T, int, int, int D, float eps)
{
    each(B * T, D, [=] __device__(long row, long c) {
        output[row * D + c] =
            Real(tokens[token_ids[row] * D + c]) + positions[position_ids[row % T] * D + c];
    });
    layer_norm(output, B * T, D, elements(output, D), eps);
    each(B * T, D, [=] __device__(long row, long c) {
        output[row * D + c] = output[row * D + c] * gamma[c] + beta[c];
    });
}
