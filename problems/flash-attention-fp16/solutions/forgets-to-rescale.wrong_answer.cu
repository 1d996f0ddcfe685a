// Rescales the sum of weights when the maximum rises, but not the output so far.
#include <cuda_fp16.h>

__device__ float warp_sum(float x) {
    for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(0xffffffff, x, step);
    return x;
}

__global__ void attend(const half* Q, const half* K, const half* V, half* output, int heads,
                       int seq_len, int head_dim) {
    int d = head_dim, first = blockIdx.y * seq_len, i = first + blockIdx.x, lane = threadIdx.x;
    float top = -INFINITY, total = 0, sum[4] = {};
    for (int j = first; j <= i; j++) {
        float dot = 0;
        for (int c = lane; c < d; c += 32) dot += float(Q[i * d + c]) * float(K[j * d + c]);
        float score = warp_sum(dot) * rsqrtf(d);
        float new_top = fmaxf(top, score);
        float fade = expf(top - new_top), weight = expf(score - new_top);
        top = new_top;
        total = total * fade + weight;
        for (int n = 0, c = lane; n < 4 && c < d; n++, c += 32)
            sum[n] = sum[n] + weight * float(V[j * d + c]);
    }
    for (int n = 0, c = lane; n < 4 && c < d; n++, c += 32) output[i * d + c] = sum[n] / total;
}

extern "C" void solve(const half* Q, const half* K, const half* V, half* output, int heads,
                      int seq_len, int head_dim) {
    attend<<<dim3(seq_len, heads), 32>>>(Q, K, V, output, heads, seq_len, head_dim);
}
