// Each warp adds its 32 products, and then makes one atomic addition.
__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

__global__ void dot(const float* A, const float* B, float* result, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = warp_sum(i < N ? A[i] * B[i] : 0);
    if (threadIdx.x % 32 == 0) atomicAdd(result, sum);
}

extern "C" void solve(const float* A, const float* B, float* result, int N) {
    dot<<<(N + 255) / 256, 256>>>(A, B, result, N);
}
