// Each block counts in shared memory, and then makes one global atomic for each bin.
constexpr int THREADS = 1024;

__global__ void count(const int* input, int* histogram, int N, int num_bins) {
    extern __shared__ int counts[];
    for (int bin = threadIdx.x; bin < num_bins; bin += THREADS) counts[bin] = 0;
    __syncthreads();

    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < N) atomicAdd(&counts[input[i]], 1);
    __syncthreads();

    for (int bin = threadIdx.x; bin < num_bins; bin += THREADS)
        atomicAdd(&histogram[bin], counts[bin]);
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    int blocks = (N + THREADS - 1) / THREADS;
    count<<<blocks, THREADS, num_bins * sizeof(int)>>>(input, histogram, N, num_bins);
}
