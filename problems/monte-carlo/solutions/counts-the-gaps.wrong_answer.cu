// Divides the interval by the gaps between the samples, as for a regular grid.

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

__global__ void integrate(const float* y, float* result, float weight, int n) {
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        sum += y[i];
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) atomicAdd(result, sum * weight);
}

extern "C" void solve(const float* y_samples, float* result, float a, float b, int n_samples) {
    integrate<<<n_samples / 2048 + 1, 256>>>(y_samples, result, (b - a) / (n_samples - 1),
        n_samples);
}
