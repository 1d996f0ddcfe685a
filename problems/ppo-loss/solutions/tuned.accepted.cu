// One wave of blocks streams the three arrays, 16 bytes at a time, and adds up in registers.
//
// Every token counts alike, so the sequences are read as one vector.
constexpr int THREADS = 1024;
constexpr int BLOCKS_PER_SM = 2;

__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

// Thread 0 gets the result.
__device__ float block_sum(float value) {
    __shared__ float partial[THREADS / 32];
    int t = threadIdx.x;
    value = warp_sum(value);
    if (t % 32 == 0) partial[t / 32] = value;
    __syncthreads();
    return t < 32 ? warp_sum(t < THREADS / 32 ? partial[t] : 0) : 0;
}

__device__ float4 quad(const float* __restrict__ array, int i) {
    return reinterpret_cast<const float4*>(array)[i];
}

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
mean_loss(const float* __restrict__ advantages, const float* __restrict__ log_pi,
          const float* __restrict__ log_pi_old, float* output, float clip_eps, int tokens) {
    auto gain = [=](float advantage, float now, float old) {
        float ratio = __expf(now - old), clipped = fminf(fmaxf(ratio, 1 - clip_eps), 1 + clip_eps);
        return fminf(ratio * advantage, clipped * advantage);
    };
    int t = threadIdx.x, count = tokens / 4;
    float sum = 0;
    for (int i = blockIdx.x * THREADS + t; i < count; i += gridDim.x * THREADS) {
        float4 a = quad(advantages, i), now = quad(log_pi, i), old = quad(log_pi_old, i);
        sum += gain(a.x, now.x, old.x) + gain(a.y, now.y, old.y) + gain(a.z, now.z, old.z) +
               gain(a.w, now.w, old.w);
    }
    if (int i = 4 * count + t; blockIdx.x == 0 && i < tokens)
        sum += gain(advantages[i], log_pi[i], log_pi_old[i]);
    sum = block_sum(sum);
    if (t == 0) atomicAdd(output, -sum / tokens);
}

extern "C" void solve(const float* advantages, const float* log_pi, const float* log_pi_old,
                      float* output, float clip_eps, int B, int S) {
    int multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    int blocks = min(BLOCKS_PER_SM * multiprocessors, B * S / (4 * THREADS) + 1);
    mean_loss<<<blocks, THREADS>>>(advantages, log_pi, log_pi_old, output, clip_eps, B * S);
}
