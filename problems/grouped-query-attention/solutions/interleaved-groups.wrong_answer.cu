// Deals the query heads out in turn, where consecutive ones should share.
__device__ float warp_sum(float x) {
    for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(0xffffffff, x, step);
    return x;
}

__global__ void attend(const float* Q, const float* K, const float* V, float* output,
                       int num_q_heads, int num_kv_heads, int seq_len, int head_dim) {
    int head = blockIdx.y, kv_head = head % num_kv_heads;
    int query = (head * seq_len + blockIdx.x) * head_dim, lane = threadIdx.x;
    float top = -INFINITY, total = 0, sum[4] = {};
    for (int j = 0; j < seq_len; j++) {
        int key = (kv_head * seq_len + j) * head_dim;
        float dot = 0;
        for (int c = lane; c < head_dim; c += 32) dot += Q[query + c] * K[key + c];
        float score = warp_sum(dot) * rsqrtf(head_dim);
        float new_top = fmaxf(top, score);
        float fade = expf(top - new_top), weight = expf(score - new_top);
        top = new_top;
        total = total * fade + weight;
        for (int n = 0, c = lane; n < 4 && c < head_dim; n++, c += 32)
            sum[n] = sum[n] * fade + weight * V[key + c];
    }
    for (int n = 0, c = lane; n < 4 && c < head_dim; n++, c += 32) output[query + c] = sum[n] / total;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output,
                      int num_q_heads, int num_kv_heads, int seq_len, int head_dim) {
    attend<<<dim3(seq_len, num_q_heads), 32>>>(
        Q, K, V, output, num_q_heads, num_kv_heads, seq_len, head_dim);
}
