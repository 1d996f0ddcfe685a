// A reduction that has lost its barriers.
constexpr int THREADS = 512;

__global__ void total(const float* input, float* totals, int N) {
    __shared__ float partial[THREADS];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    partial[t] = i < N ? input[i] : 0;
    for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (t < stride) partial[t] += partial[t + stride];
    }
    if (t == 0) totals[blockIdx.x] = partial[0];
}

// The blocks' totals are a shorter array, which is added up in the same way.
extern "C" void solve(const float* input, float* output, int N) {
    int blocks = (N - 1) / THREADS + 1;
    if (blocks == 1) {
        total<<<1, THREADS>>>(input, output, N);
        return;
    }
    float* totals;
    cudaMalloc(&totals, blocks * sizeof(float));
    total<<<blocks, THREADS>>>(input, totals, N);
    solve(totals, output, blocks);
    cudaFree(totals);
}
