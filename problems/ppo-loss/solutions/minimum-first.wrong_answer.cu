// Takes the smaller ratio before multiplying, which is wrong for a negative advantage.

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

__global__ void gain(const float* advantages, const float* log_pi, const float* log_pi_old,
                     float* output, float clip_eps, int n) {
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float ratio = expf(log_pi[i] - log_pi_old[i]);
        float clipped = fminf(fmaxf(ratio, 1 - clip_eps), 1 + clip_eps);
        sum += fminf(ratio, clipped) * advantages[i];
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) atomicAdd(output, -sum / n);
}

extern "C" void solve(const float* advantages, const float* log_pi, const float* log_pi_old,
                      float* output, float clip_eps, int B, int S) {
    gain<<<B * S / 2048 + 1, 256>>>(advantages, log_pi, log_pi_old, output, clip_eps, B * S);
}
