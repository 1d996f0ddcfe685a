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

void reference(const half *Q, const half *K, const half *V, Real *output, int heads, int seq_len,
               int d)
{
    // Neighbouring threads read neighbouring keys, which is several times faster by columns.
    auto keys = copy_of<double>(matrix(K, seq_len, d).transposed(), d, seq_len, heads).transposed();
    auto queries = copy_of<double>(matrix(Q, seq_len, d), seq_len, d, heads);
    auto values = copy_of<double>(matrix(V, seq_len, d), seq_len, d, heads);
    attention(matrix(output, seq_len, d), queries, keys, values, {heads, seq_len, seq_len, d},
              [=] __device__(long, long i, long j) { return j <= i ? 0.0 : -INFINITY; });
    // Scores are summed in float, so only the weights and the result suffer half's rounding. A
    // score's magnitude is about sqrt(d).
    narrow(output, (long)heads * seq_len * d, d, 1.5);
}
