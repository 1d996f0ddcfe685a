// Never subtracts the maximum, so the exponentials overflow.
__global__ void add_exponentials(const float* x, float* total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(total, expf(x[i]));
}

__global__ void divide(const float* x, const float* total, float* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = expf(x[i]) / *total;
}

extern "C" void solve(const float* input, float* output, int N) {
    float* total;
    cudaMalloc(&total, sizeof(float));
    cudaMemset(total, 0, sizeof(float));
    add_exponentials<<<(N + 255) / 256, 256>>>(input, total, N);
    divide<<<(N + 255) / 256, 256>>>(input, total, output, N);
    cudaFree(total);
}
