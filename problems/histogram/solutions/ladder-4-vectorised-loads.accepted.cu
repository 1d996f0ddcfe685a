// Each thread loads 16 bytes at a time, which keeps four times as much on its way from memory.
constexpr int THREADS = 1024;

__global__ void count(const int* input, int* histogram, int N, int num_bins) {
    extern __shared__ int counts[];
    for (int bin = threadIdx.x; bin < num_bins; bin += THREADS) counts[bin] = 0;
    __syncthreads();

    int first = blockIdx.x * THREADS + threadIdx.x, stride = gridDim.x * THREADS;
    for (int i = first; i < N / 4; i += stride) {
        int4 values = reinterpret_cast<const int4*>(input)[i];
        atomicAdd(&counts[values.x], 1);
        atomicAdd(&counts[values.y], 1);
        atomicAdd(&counts[values.z], 1);
        atomicAdd(&counts[values.w], 1);
    }
    // Up to three elements are left over.
    if (first < N % 4) atomicAdd(&counts[input[N - 1 - first]], 1);
    __syncthreads();

    for (int bin = threadIdx.x; bin < num_bins; bin += THREADS)
        atomicAdd(&histogram[bin], counts[bin]);
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    int multiprocessors, threads_each;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaDeviceGetAttribute(&threads_each, cudaDevAttrMaxThreadsPerMultiProcessor, 0);
    int blocks = min(multiprocessors * (threads_each / THREADS), (N - 1) / (4 * THREADS) + 1);
    count<<<blocks, THREADS, num_bins * sizeof(int)>>>(input, histogram, N, num_bins);
}
