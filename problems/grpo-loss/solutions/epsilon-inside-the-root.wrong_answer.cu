// Adds the 1e-8 to the variance, and not to the deviation.
__global__ void standardise(const float* rewards, float* advantages, int B, int G) {
    int b = blockIdx.x * blockDim.x + threadIdx.x;
    if (b >= B) return;
    const float* group = rewards + b * G;
    float sum = 0, squares = 0;
    for (int g = 0; g < G; g++) sum += group[g];
    float mean = sum / G;
    for (int g = 0; g < G; g++) squares += (group[g] - mean) * (group[g] - mean);
    float deviation = sqrtf(squares / G + 1e-8f);
    for (int g = 0; g < G; g++) advantages[b * G + g] = (group[g] - mean) / deviation;
}

// Every thread of the block calls this; thread 0 gets the total.
__device__ float block_sum(float value) {
    __shared__ float partial[256];
    partial[threadIdx.x] = value;
    for (int step = 128; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
    }
    return partial[threadIdx.x];
}

__global__ void objective(const float* advantages, const float* log_pi, const float* log_pi_old,
                          const float* log_ref, float* output, float clip_eps, float beta, int S,
                          int n) {
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float advantage = advantages[i / S];
        float ratio = expf(log_pi[i] - log_pi_old[i]);
        float clipped = fminf(fmaxf(ratio, 1 - clip_eps), 1 + clip_eps);
        float d = log_ref[i] - log_pi[i];
        sum += fminf(ratio * advantage, clipped * advantage) - beta * (expf(d) - d - 1);
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) atomicAdd(output, -sum / n);
}

extern "C" void solve(const float* rewards, const float* log_pi, const float* log_pi_old,
                      const float* log_ref, float* output, float clip_eps, float beta, int B,
                      int G, int S) {
    float* advantages;
    cudaMalloc(&advantages, B * G * sizeof(float));
    standardise<<<(B + 63) / 64, 64>>>(rewards, advantages, B, G);
    int n = B * G * S;
    objective<<<n / 2048 + 1, 256>>>(advantages, log_pi, log_pi_old, log_ref, output, clip_eps,
        beta, S, n);
    cudaFree(advantages);
}
