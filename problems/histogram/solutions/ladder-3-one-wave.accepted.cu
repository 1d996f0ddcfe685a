// One wave of blocks loops over the array, so the bins are cleared and merged far fewer times.
constexpr int THREADS = 1024;

__global__ void count(const int* input, int* histogram, int N, int num_bins) {
    extern __shared__ int counts[];
    for (int bin = threadIdx.x; bin < num_bins; bin += THREADS) counts[bin] = 0;
    __syncthreads();

    int first = blockIdx.x * THREADS + threadIdx.x, stride = gridDim.x * THREADS;
    for (int i = first; i < N; i += stride) atomicAdd(&counts[input[i]], 1);
    __syncthreads();

    for (int bin = threadIdx.x; bin < num_bins; bin += THREADS)
        atomicAdd(&histogram[bin], counts[bin]);
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    int multiprocessors, threads_each;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaDeviceGetAttribute(&threads_each, cudaDevAttrMaxThreadsPerMultiProcessor, 0);
    int blocks = min(multiprocessors * (threads_each / THREADS), (N + THREADS - 1) / THREADS);
    count<<<blocks, THREADS, num_bins * sizeof(int)>>>(input, histogram, N, num_bins);
}
