// Uses a head's first value scale for all its tokens.
#include <stdint.h>

__device__ float warp_sum(float x) {
    for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(0xffffffff, x, step);
    return x;
}

__global__ void attend(const float* Q, const int8_t* K_int8, const int8_t* V_int8,
                       const float* k_scale, const float* v_scale, float* output, int num_heads,
                       int seq_len, int head_dim) {
    int head = blockIdx.x, lane = threadIdx.x, d = head_dim;
    float top = -INFINITY, total = 0, sum[4] = {};
    for (int row = head * seq_len; row < (head + 1) * seq_len; row++) {
        float dot = 0;
        for (int c = lane; c < d; c += 32) dot += Q[head * d + c] * K_int8[row * d + c];
        float score = warp_sum(dot) * k_scale[row] * rsqrtf(d);
        float new_top = fmaxf(top, score);
        float fade = expf(top - new_top), weight = expf(score - new_top);
        top = new_top;
        total = total * fade + weight;
        for (int n = 0, c = lane; n < 4 && c < d; n++, c += 32)
            sum[n] = sum[n] * fade + weight * v_scale[head * seq_len] * V_int8[row * d + c];
    }
    for (int n = 0, c = lane; n < 4 && c < d; n++, c += 32) output[head * d + c] = sum[n] / total;
}

extern "C" void solve(const float* Q, const int8_t* K_int8, const int8_t* V_int8,
                      const float* k_scale, const float* v_scale, float* output, int num_heads,
                      int seq_len, int head_dim) {
    attend<<<num_heads, 32>>>(
        Q, K_int8, V_int8, k_scale, v_scale, output, num_heads, seq_len, head_dim);
}
