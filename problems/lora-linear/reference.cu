#include "reference.cuh"

static View<float> transposed(const float *weights, long outputs, long inputs)
{
    return copy_of<float>(matrix(weights, outputs, inputs).transposed(), inputs, outputs);
}

void reference(const float *x, const float *W, const float *A, const float *B, Real *output,
               int batch, int d_in, int d_out, int rank, float lora_scale)
{
    const Real *base = linear(x, transposed(W, d_out, d_in), batch, d_in, d_out);
    const Real *thin = linear(x, transposed(A, rank, d_in), batch, d_in, rank);
    const Real *change = linear(thin, transposed(B, d_out, rank), batch, rank, d_out);
    each((long)batch * d_out, [=] __device__(long i) { output[i] = base[i] + change[i] * lora_scale; });
}
