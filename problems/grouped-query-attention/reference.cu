#include "reference.cuh"

void prepare(float *Q, float *, float *, int num_q_heads, int, int seq_len, int d, Random)
{
    enlarge_some_queries(Q, (long)num_q_heads * seq_len, d);
}

void reference(const float *Q, const float *K, const float *V, Real *output, int num_q_heads,
               int num_kv_heads, int seq_len, int d)
{
    attention(matrix(output, seq_len, d), matrix(Q, seq_len, d), matrix(K, seq_len, d),
              matrix(V, seq_len, d), {num_q_heads, seq_len, seq_len, d, num_q_heads / num_kv_heads});
}
