#include "reference.cuh"

void reference(const float *x, const float *W_gate, const float *W_up, const float *W_down,
               Real *output, int M, int d_model, int d_ffn)
{
    Real *gate = linear(x, matrix(W_gate, d_model, d_ffn), M, d_model, d_ffn);
    Real *hidden = linear(x, matrix(W_up, d_model, d_ffn), M, d_model, d_ffn);
    each((long)M * d_ffn, [=] __device__(long i) { hidden[i] *= silu(gate[i]); });
    matmul(matrix(output, M, d_model), matrix(hidden, M, d_ffn), matrix(W_down, d_ffn, d_model), M,
           d_ffn, d_model);
}
