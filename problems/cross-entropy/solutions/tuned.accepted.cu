// A warp holds a whole row in registers, so the maximum and the sum cost one read between them.
//
// One wave of blocks goes through the rows, and each block makes one atomic at the end.
constexpr int THREADS = 256;
constexpr int WARPS = THREADS / 32;
constexpr int BLOCKS_PER_SM = 4;
constexpr int PER_LANE = 32; // a row has at most 1,024 scores

// WIDTH floats that move in one instruction.
template <int WIDTH> struct alignas(4 * WIDTH) Pack {
    float v[WIDTH];
};

__device__ float warp_max(float value) {
    for (int mask = 16; mask > 0; mask /= 2)
        value = fmaxf(value, __shfl_xor_sync(~0u, value, mask));
    return value;
}

__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

// The loss of one sample. The whole warp must call this, and every lane gets the result.
template <int WIDTH> __device__ float loss_of(const float* __restrict__ scores, int label, int C) {
    float z[PER_LANE];
#pragma unroll
    for (int j = 0; j < PER_LANE; j += WIDTH) {
        int col = 32 * j + threadIdx.x % 32 * WIDTH;
        Pack<WIDTH> pack;
        for (float& score : pack.v) score = -INFINITY;
        if (col < C) pack = *reinterpret_cast<const Pack<WIDTH>*>(scores + col);
#pragma unroll
        for (int k = 0; k < WIDTH; k++) z[j + k] = pack.v[k];
    }
    float truth = scores[label], top = -INFINITY, sum = 0;
    for (float score : z) top = fmaxf(top, score);
    top = warp_max(top);
    for (float score : z) sum += __expf(score - top);
    return logf(warp_sum(sum)) + (top - truth);
}

template <int WIDTH>
__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
mean_loss(const float* __restrict__ logits, const int* __restrict__ labels, float* loss, int N,
          int C) {
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    float sum = 0;
    for (int row = blockIdx.x * WARPS + warp; row < N; row += gridDim.x * WARPS)
        sum += loss_of<WIDTH>(logits + row * C, labels[row], C);

    __shared__ float partial[WARPS];
    if (lane == 0) partial[warp] = sum;
    __syncthreads();
    if (warp != 0) return;
    sum = warp_sum(lane < WARPS ? partial[lane] : 0);
    if (lane == 0) atomicAdd(loss, sum / N);
}

extern "C" void solve(const float* logits, const int* true_labels, float* loss, int N, int C) {
    int multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    int blocks = min(BLOCKS_PER_SM * multiprocessors, (N - 1) / WARPS + 1);
    auto kernel = C % 4 == 0 ? mean_loss<4> : mean_loss<1>;
    kernel<<<blocks, THREADS>>>(logits, true_labels, loss, N, C);
}
