// Takes the loss to be 0 once the margin passes 10.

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

__global__ void preference(const float* chosen, const float* rejected, const float* chosen_ref,
                           const float* rejected_ref, float* output, float beta, int B) {
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < B; i += gridDim.x * blockDim.x) {
        float z = beta * ((chosen[i] - rejected[i]) - (chosen_ref[i] - rejected_ref[i]));
        if (z < 10) sum += fmaxf(-z, 0) + log1pf(expf(-fabsf(z)));
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) atomicAdd(output, sum / B);
}

extern "C" void solve(const float* chosen_logps, const float* rejected_logps,
                      const float* chosen_ref_logps, const float* rejected_ref_logps,
                      float* output, float beta, int B) {
    preference<<<B / 2048 + 1, 256>>>(chosen_logps, rejected_logps, chosen_ref_logps,
        rejected_ref_logps, output, beta, B);
}
