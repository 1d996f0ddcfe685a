// Writes the products out, and adds them in a second kernel.
__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

__global__ void multiply(const float* A, const float* B, float* products, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) products[i] = A[i] * B[i];
}

__global__ void total(const float* products, float* result, int N) {
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x) sum += products[i];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0) atomicAdd(result, sum);
}

extern "C" void solve(const float* A, const float* B, float* result, int N) {
    float* products;
    cudaMalloc(&products, N * sizeof(float));
    multiply<<<(N + 255) / 256, 256>>>(A, B, products, N);
    total<<<N / 16384 + 1, 256>>>(products, result, N);
    cudaFree(products);
}
