// One wave of blocks streams the four arrays, 16 bytes at a time, and adds up in registers.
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

// ln(1 + e^x). The exponent is never positive, so nothing overflows, and log1pf keeps the tiny
// losses that 1 + e^x would round away.
__device__ float softplus(float x) { return fmaxf(x, 0) + log1pf(__expf(-fabsf(x))); }

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
mean_loss(const float* __restrict__ chosen, const float* __restrict__ rejected,
          const float* __restrict__ chosen_ref, const float* __restrict__ rejected_ref,
          float* output, float beta, int B) {
    auto loss = [=](float c, float r, float c_ref, float r_ref) {
        return softplus(-beta * ((c - r) - (c_ref - r_ref)));
    };
    int t = threadIdx.x, count = B / 4;
    float sum = 0;
    for (int i = blockIdx.x * THREADS + t; i < count; i += gridDim.x * THREADS) {
        float4 c = quad(chosen, i), c_ref = quad(chosen_ref, i);
        float4 r = quad(rejected, i), r_ref = quad(rejected_ref, i);
        sum += loss(c.x, r.x, c_ref.x, r_ref.x) + loss(c.y, r.y, c_ref.y, r_ref.y) +
               loss(c.z, r.z, c_ref.z, r_ref.z) + loss(c.w, r.w, c_ref.w, r_ref.w);
    }
    if (int i = 4 * count + t; blockIdx.x == 0 && i < B)
        sum += loss(chosen[i], rejected[i], chosen_ref[i], rejected_ref[i]);
    sum = block_sum(sum);
    if (t == 0) atomicAdd(output, sum / B);
}

extern "C" void solve(const float* chosen_logps, const float* rejected_logps,
                      const float* chosen_ref_logps, const float* rejected_ref_logps,
                      float* output, float beta, int B) {
    int multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    int blocks = min(BLOCKS_PER_SM * multiprocessors, B / (4 * THREADS) + 1);
    mean_loss<<<blocks, THREADS>>>(chosen_logps, rejected_logps, chosen_ref_logps,
                                   rejected_ref_logps, output, beta, B);
}
