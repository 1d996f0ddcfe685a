#include "reference.cuh"

constexpr long D = 768, HEADS = 12, HEAD = 64, HIDDEN = 3072;

// Where each layer's parameters begin. Its shift or bias follows its scale or matrix.
constexpr long LN1 = 0, QKV = LN1 + 2 * D, ATTN = QKV + (D + 1) * 3 * D, LN2 = ATTN + (D + 1) * D,
               FC = LN2 + 2 * D, PROJ = FC + (D + 1) * HIDDEN;

// In the shortest sequences, x and what attention adds to it are so faint that both epsilons matter.
void prepare(float *x, float *weights, int seq_len, Random)
{
    if (seq_len <= 2) {
        each(seq_len * D, [=] __device__(long i) { x[i] /= 256; });
        each(LN2 - ATTN, [=] __device__(long i) { weights[ATTN + i] /= 256; });
    }
    each(D, [=] __device__(long c) {
        weights[LN1 + c] += 1;
        weights[LN2 + c] += 1;
    });
}

static Real *normalised(const Real *x, const float *scale, long rows)
{
    Real *out = scratch(rows * D);
    layer_norm(out, rows, D, elements(x, D), 1e-5);
    each(rows * D, [=] __device__(long i) { out[i] = out[i] * scale[i % D] + scale[D + i % D]; });
    return out;
}

// Takes its input as exact, so that magnitudes do not multiply from layer to layer.
static Real *dense(Real *x, const float *weights, long rows, long inputs, long outputs)
{
    refresh(x, rows * inputs);
    return linear(x, matrix(weights, inputs, outputs), rows, inputs, outputs,
                  weights + inputs * outputs);
}

void reference(const float *x, Real *output, const float *weights, int seq_len)
{
    long n = seq_len * D;
    each(n, [=] __device__(long i) { output[i] = x[i]; });

    Real *qkv = dense(normalised(output, weights + LN1, seq_len), weights + QKV, seq_len, D, 3 * D);
    Real *heads = scratch(n);
    attention(heads_in_rows(heads, D, HEAD), heads_in_rows(qkv, 3 * D, HEAD),
              heads_in_rows(qkv + D, 3 * D, HEAD), heads_in_rows(qkv + 2 * D, 3 * D, HEAD),
              {HEADS, seq_len, seq_len, HEAD});
    const Real *attended = dense(heads, weights + ATTN, seq_len, D, D);
    each(n, [=] __device__(long i) { output[i] += attended[i]; });

    Real *hidden = dense(normalised(output, weights + LN2, seq_len), weights + FC, seq_len, D, HIDDEN);
    each(seq_len * HIDDEN, [=] __device__(long i) { hidden[i] = gelu_tanh(hidden[i]); });
    const Real *projected = dense(hidden, weights + PROJ, seq_len, HIDDEN, D);
    each(n, [=] __device__(long i) { output[i] += projected[i]; });
}
