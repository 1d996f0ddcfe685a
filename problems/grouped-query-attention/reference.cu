#include "reference.cuh"

// Some queries are so large that exp overflows unless the greatest score is subtracted.
void prepare(float *Q, float *, float *, int num_q_heads, int, int seq_len, int d, Random)
{
    long rows = (long)num_q_heads * seq_len;
    each(rows, d, [=] __device__(long i, long c) { Q[i * d + c] *= i % 16 == 5 ? 64 : 1; });
}

void reference(const float *Q, const float *K, const float *V, Real *output, int num_q_heads,
               int num_kv_heads, int seq_len, int d)
{
    attention(matrix(output, seq_len, d), matrix(Q, seq_len, d), matrix(K, seq_len, d),
              matrix(V, seq_len, d), {num_q_heads, seq_len, seq_len, d, num_q_heads / num_kv_heads});
}
