// Scales the scores by the width of the model, not of a head.
__device__ float warp_sum(float x) {
    for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(0xffffffff, x, step);
    return x;
}

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int N,
                       int d_model, int h) {
    int dk = d_model / h, lane = threadIdx.x;
    int head = blockIdx.y * dk, query = blockIdx.x * d_model + head;
    float top = -INFINITY, total = 0, sum[4] = {};
    for (int key = head; key < N * d_model; key += d_model) {
        float dot = 0;
        for (int c = lane; c < dk; c += 32) dot += Q[query + c] * K[key + c];
        float score = warp_sum(dot) * rsqrtf(d_model);
        float new_top = fmaxf(top, score);
        float fade = expf(top - new_top), weight = expf(score - new_top);
        top = new_top;
        total = total * fade + weight;
        for (int n = 0, c = lane; n < 4 && c < dk; n++, c += 32)
            sum[n] = sum[n] * fade + weight * V[key + c];
    }
    for (int n = 0, c = lane; n < 4 && c < dk; n++, c += 32) output[query + c] = sum[n] / total;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int N,
                      int d_model, int h) {
    attend<<<dim3(N, h), 32>>>(Q, K, V, output, N, d_model, h);
}
