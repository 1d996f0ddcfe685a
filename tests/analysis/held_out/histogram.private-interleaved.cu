// Each thread counts 32 elements, interleaved with its neighbours'.
constexpr int THREADS = 256, EACH = 32;

__global__ void count(const int* input, int* histogram, int N, int num_bins) {
    __shared__ int counts[1024];
    for (int bin = threadIdx.x; bin < num_bins; bin += THREADS) counts[bin] = 0;
    __syncthreads();
    for (int j = 0; j < EACH; j++) {
        int i = (blockIdx.x * EACH + j) * THREADS + threadIdx.x;
        if (i < N && unsigned(input[i]) < num_bins) atomicAdd(&counts[input[i]], 1);
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < num_bins; bin += THREADS) atomicAdd(&histogram[bin], counts[bin]);
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    count<<<(N - 1) / (EACH * THREADS) + 1, THREADS>>>(input, histogram, N, num_bins);
}
