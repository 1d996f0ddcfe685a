// The host adds up the parts, and so waits for each before it launches the next.
__global__ void add_up(const float* input, float* sum, int count) {
    float own = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < count; i += gridDim.x * 256) own += input[i];
    for (int lanes = 16; lanes > 0; lanes /= 2) own += __shfl_down_sync(~0u, own, lanes);
    if (threadIdx.x % 32 == 0) atomicAdd(sum, own);
}

extern "C" void solve(const float* input, float* output, int N) {
    float total = 0;
    for (int first = 0, each = N / 8 + 1; first < N; first += each) {
        float part;
        cudaMemset(output, 0, sizeof part);
        add_up<<<1024, 256>>>(input + first, output, min(each, N - first));
        cudaMemcpy(&part, output, sizeof part, cudaMemcpyDeviceToHost);
        total += part;
    }
    cudaMemcpy(output, &total, sizeof total, cudaMemcpyHostToDevice);
}
