// Each block adds its part with a plain read and write, which is right if blocks never overlap.
__global__ void total(const float* input, float* output, int N) {
    __shared__ float part;
    if (threadIdx.x == 0) part = 0;
    __syncthreads();
    float sum = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < N; i += gridDim.x * 256) sum += input[i];
    atomicAdd(&part, sum);
    __syncthreads();
    if (threadIdx.x == 0) *output += part; // <- the cause
}

extern "C" void solve(const float* input, float* output, int N) {
    cudaMemset(output, 0, sizeof(float));
    total<<<min((N + 255) / 256, 512), 256>>>(input, output, N);
}
// Cause: race
// Cause says: output[0]
// Mend: *output += part; => atomicAdd(output, part);
