// Rounds the weights to half without subtracting the greatest score, so large ones overflow.
#include <cuda_fp16.h>

__device__ float warp_sum(float x) {
    for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(0xffffffff, x, step);
    return x;
}

__global__ void attend(const half* Q, const half* k_cache, const half* v_cache,
                       const int* page_table, const int* seq_lens, half* output, int batch,
                       int q_heads, int kv_heads, int head_dim, int max_pages) {
    int b = blockIdx.y, kv_head = blockIdx.x / (q_heads / kv_heads), lane = threadIdx.x;
    int d = head_dim, query = (b * q_heads + blockIdx.x) * d;
    float total = 0, sum[4] = {};
    for (int j = 0; j < seq_lens[b]; j++) {
        int page = page_table[b * max_pages + j / 16];
        int row = ((page * 16 + j % 16) * kv_heads + kv_head) * d;
        float dot = 0;
        for (int c = lane; c < d; c += 32) dot += float(Q[query + c]) * float(k_cache[row + c]);
        float score = warp_sum(dot) * rsqrtf(d);
        float weight = __float2half(expf(score));
        total += weight;
        for (int n = 0, c = lane; n < 4 && c < d; n++, c += 32)
            sum[n] += weight * float(v_cache[row + c]);
    }
    for (int n = 0, c = lane; n < 4 && c < d; n++, c += 32) output[query + c] = sum[n] / total;
}

extern "C" void solve(const half* Q, const half* k_cache, const half* v_cache,
                      const int* page_table, const int* seq_lens, half* output, int batch,
                      int q_heads, int kv_heads, int head_dim, int max_pages) {
    attend<<<dim3(q_heads, batch), 32>>>(
        Q, k_cache, v_cache, page_table, seq_lens, output, batch, q_heads, kv_heads, head_dim,
        max_pages);
}
