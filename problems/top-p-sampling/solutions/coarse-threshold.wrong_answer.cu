// Finds the threshold to only 20 bits.
__device__ float mass_from(const float* row, int V, float threshold) {
    float sum = 0;
    for (int v = threadIdx.x; v < V; v += 32) sum += row[v] >= threshold ? row[v] : 0;
    for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(0xffffffff, sum, step);
    return sum;
}

__global__ void sample(const float* probs, const float* uniform, int* tokens, float top_p, int V) {
    const float* row = probs + blockIdx.x * V;
    float threshold = 0;
    for (float step = 0.5f; step >= 0x1p-20f; step /= 2)
        if (mass_from(row, V, threshold + step) >= top_p) threshold += step;
    float target = uniform[blockIdx.x] * mass_from(row, V, threshold), sum = 0;
    if (threadIdx.x > 0) return;
    int v = 0;
    for (; v < V - 1; v++) {
        if (row[v] >= threshold) sum += row[v];
        if (sum > target) break;
    }
    tokens[blockIdx.x] = v;
}

extern "C" void solve(const float* probs, const float* uniform, int* tokens, float top_p, int B,
                      int V) {
    sample<<<B, 32>>>(probs, uniform, tokens, top_p, V);
}
