#include <cuda_fp16.h>

#include "reference.cuh"

// Few queries see a head's last key, so it is made to resemble the last query, and thus to matter.
// Some queries are so large that exp overflows unless the greatest score is subtracted.
void prepare(half *Q, half *K, half *, int heads, int seq_len, int d, Random)
{
    each(heads, seq_len, d, [=] __device__(long h, long i, long c) {
        long at = (h * seq_len + i) * d + c;
        if (i == seq_len - 1) K[at] = float(Q[at]) / 2;
        if (i % 16 == 5) Q[at] = float(Q[at]) * 16;
    });
}

// A copy in doubles, with the layout of `to`.
static View<double> widened(View<double> to, const half *from, long heads, long seq_len, long d)
{
    to.data = scratch<double>(heads * seq_len * d);
    each(heads, seq_len, d, [=] __device__(long h, long i, long c) {
        to(h, i, c) = float(from[(h * seq_len + i) * d + c]);
    });
    return to;
}

void reference(const half *Q, const half *K, const half *V, Real *output, int heads, int seq_len,
               int d)
{
    // Neighbouring threads read neighbouring keys, which is several times faster by columns.
    View<double> by_rows = matrix<double>(nullptr, seq_len, d);
    View<double> by_columns = matrix<double>(nullptr, d, seq_len).transposed();
    attention(matrix(output, seq_len, d), widened(by_rows, Q, heads, seq_len, d),
              widened(by_columns, K, heads, seq_len, d), widened(by_rows, V, heads, seq_len, d),
              {heads, seq_len, seq_len, d},
              [=] __device__(long, long i, long j) { return j <= i ? 0.0 : -INFINITY; });
    // Scores are summed in float, so only the weights and the result suffer half's rounding. A
    // score's magnitude is about sqrt(d).
    each((long)heads * seq_len * d, [=] __device__(long i) {
        output[i].magnitude = fabs(output[i].value) + 1.5 * output[i].magnitude / sqrt((double)d);
    });
}
