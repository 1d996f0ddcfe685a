#include "reference.cuh"

constexpr long D = 512, HEAD = 64, HALF = HEAD / 2, HEADS = 8, KV_HEADS = 2, HIDDEN = 1408;
constexpr long KV = KV_HEADS * HEAD, QKV = D + 2 * KV;

// Where each layer's parameters begin. Wq, Wk and Wv make one matrix.
constexpr long RMS1 = 0, W_QKV = RMS1 + D, W_O = W_QKV + QKV * D, RMS2 = W_O + D * D,
               W_GATE = RMS2 + D, W_UP = W_GATE + HIDDEN * D, W_DOWN = W_UP + HIDDEN * D;

// In the shortest sequence, x and what attention adds to it are so faint that both epsilons matter.
void prepare(float *x, float *weights, float *cosines, float *sines, int seq_len, Random)
{
    if (seq_len == 2) {
        each(seq_len * D, [=] __device__(long i) { x[i] /= 256; });
        each(RMS2 - W_O, [=] __device__(long i) { weights[W_O + i] /= 256; });
    }
    each(D, [=] __device__(long c) {
        weights[RMS1 + c] += 1;
        weights[RMS2 + c] += 1;
    });
    each(seq_len * HALF, [=] __device__(long i) {
        sines[i] = sinpif(cosines[i]);
        cosines[i] = cospif(cosines[i]);
    });
}

static Real *normalised(const Real *x, const float *scale, long rows)
{
    Real *out = scratch(rows * D);
    rms_norm(out, rows, D, elements(x, D), 1e-5);
    each(rows * D, [=] __device__(long i) { out[i] *= scale[i % D]; });
    return out;
}

// Takes its input as exact, so that magnitudes do not multiply from layer to layer.
static Real *dense(Real *x, const float *weights, long rows, long inputs, long outputs)
{
    refresh(x, rows * inputs);
    return linear(x, matrix(weights, outputs, inputs).transposed(), rows, inputs, outputs);
}

void reference(const float *x, Real *output, const float *weights, const float *cosines,
               const float *sines, int seq_len)
{
    long n = seq_len * D;
    each(n, [=] __device__(long i) { output[i] = x[i]; });

    Real *qkv = dense(normalised(output, weights + RMS1, seq_len), weights + W_QKV, seq_len, D, QKV);
    each(seq_len, HEADS + KV_HEADS, HALF, [=] __device__(long t, long head, long i) {
        Real *z = qkv + t * QKV + head * HEAD + i, low = z[0], high = z[HALF];
        z[0] = low * cosines[t * HALF + i] - high * sines[t * HALF + i];
        z[HALF] = low * sines[t * HALF + i] + high * cosines[t * HALF + i];
    });
    Real *heads = scratch(n);
    attention(heads_in_rows(heads, D, HEAD), heads_in_rows(qkv, QKV, HEAD),
              heads_in_rows(qkv + D, QKV, HEAD), heads_in_rows(qkv + D + KV, QKV, HEAD),
              {HEADS, seq_len, seq_len, HEAD, HEADS / KV_HEADS},
              [=] __device__(long, long i, long j) { return j <= i ? 0.0 : -INFINITY; });
    const Real *attended = dense(heads, weights + W_O, seq_len, D, D);
    each(n, [=] __device__(long i) { output[i] += attended[i]; });

    Real *m = normalised(output, weights + RMS2, seq_len);
    Real *hidden = dense(m, weights + W_GATE, seq_len, D, HIDDEN);
    const Real *up = dense(m, weights + W_UP, seq_len, D, HIDDEN);
    each(seq_len * HIDDEN, [=] __device__(long i) { hidden[i] = silu(hidden[i]) * up[i]; });
    const Real *down = dense(hidden, weights + W_DOWN, seq_len, HIDDEN, D);
    each(n, [=] __device__(long i) { output[i] += down[i]; });
}
