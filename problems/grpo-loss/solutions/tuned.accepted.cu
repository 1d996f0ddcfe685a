// A block takes one answer: it works out the advantage once, and then streams the tokens.
//
// A group has at most 32 rewards, so each warp gets its mean and deviation by shuffles, and the
// advantages need no launch or array of their own.
constexpr int THREADS = 256;

// WIDTH floats that move in one instruction.
template <int WIDTH> struct alignas(4 * WIDTH) Pack {
    float v[WIDTH];
};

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

// The advantage of a group's gth answer. The whole warp must call this.
__device__ float advantage_of(const float* __restrict__ group, int g, int G) {
    int lane = threadIdx.x % 32;
    // Measuring from this answer's reward makes equal rewards cancel exactly.
    float lead = lane < G ? group[g] - group[lane] : 0, mean_lead = warp_sum(lead) / G;
    float deviation = lane < G ? lead - mean_lead : 0;
    return mean_lead / (sqrtf(warp_sum(deviation * deviation) / G) + 1e-8f);
}

template <int WIDTH>
__global__ void __launch_bounds__(THREADS)
mean_loss(const float* __restrict__ rewards, const float* __restrict__ log_pi,
          const float* __restrict__ log_pi_old, const float* __restrict__ log_ref, float* output,
          float clip_eps, float beta, int G, int S) {
    int g = blockIdx.x, first = blockIdx.y * G, answer = first + g;
    float advantage = advantage_of(rewards + first, g, G), sum = 0;
    for (int s = WIDTH * threadIdx.x; s < S; s += WIDTH * THREADS) {
        auto load = [&](const float* array) {
            return *reinterpret_cast<const Pack<WIDTH>*>(array + answer * S + s);
        };
        Pack<WIDTH> now = load(log_pi), old = load(log_pi_old), ref = load(log_ref);
#pragma unroll
        for (int k = 0; k < WIDTH; k++) {
            float ratio = __expf(now.v[k] - old.v[k]), d = ref.v[k] - now.v[k];
            float clipped = fminf(fmaxf(ratio, 1 - clip_eps), 1 + clip_eps);
            // For a small d, e^d - 1 would keep few of its digits.
            sum += fminf(ratio * advantage, clipped * advantage) - beta * (expm1f(d) - d);
        }
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) atomicAdd(output, -sum / (gridDim.y * G * S));
}

extern "C" void solve(const float* rewards, const float* log_pi, const float* log_pi_old,
                      const float* log_ref, float* output, float clip_eps, float beta, int B,
                      int G, int S) {
    auto kernel = S % 4 == 0 ? mean_loss<4> : mean_loss<1>;
    kernel<<<dim3(G, B), THREADS>>>(rewards, log_pi, log_pi_old, log_ref, output, clip_eps, beta, G,
                                    S);
}
