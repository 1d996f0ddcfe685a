// One kernel uses each score as soon as it has it, and rescales its sums whenever the greatest
// score rises. No score reaches memory, and a warp reads along the rows of K.
constexpr int WIDTH = 128; // the greatest d
constexpr int WARPS = 4, THREADS = 32 * WARPS, QUERIES = WARPS;

__device__ float warp_sum(float x) {
    for (int mask = 16; mask > 0; mask /= 2) x += __shfl_xor_sync(~0u, x, mask);
    return x;
}

// A warp has one query, and each lane every 32nd column.
__global__ void __launch_bounds__(THREADS)
attend(const float* Q, const float* K, const float* V, float* output, int M, int N, int d) {
    int lane = threadIdx.x % 32, query = blockIdx.x * QUERIES + threadIdx.x / 32;
    if (query >= M) return;
    auto at = [=](const float* matrix, int row, int n) {
        return lane + 32 * n < d ? matrix[row * d + lane + 32 * n] : 0;
    };
    float q[WIDTH / 32];
    for (int n = 0; n < WIDTH / 32; n++) q[n] = at(Q, query, n);

    float greatest = -INFINITY, total = 0, sums[WIDTH / 32] = {};
    for (int key = 0; key < N; key++) {
        float dot = 0;
        for (int n = 0; n < WIDTH / 32; n++) dot += q[n] * at(K, key, n);
        float score = warp_sum(dot) * rsqrtf(d);

        // Weights are relative to the greatest score so far. When it rises, the old ones fade.
        float top = fmaxf(greatest, score);
        float fade = expf(greatest - top), weight = expf(score - top);
        greatest = top;
        total = total * fade + weight;
        for (int n = 0; n < WIDTH / 32; n++) sums[n] = sums[n] * fade + weight * at(V, key, n);
    }

    for (int n = 0; n < WIDTH / 32; n++)
        if (lane + 32 * n < d) output[query * d + lane + 32 * n] = sums[n] / total;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int d) {
    attend<<<(M + QUERIES - 1) / QUERIES, THREADS>>>(Q, K, V, output, M, N, d);
}
