// One wave of blocks counts into shared memory, fed by several 16-byte loads for each thread.
//
// A shared atomic stays inside the multiprocessor, where a global one queues at the L2 cache with
// those of the whole GPU. Each block pays for global atomics only once, at its end.
constexpr int THREADS = 1024;
constexpr int BLOCKS_PER_SM = 2;
constexpr int LOADS = 4;
constexpr int MAX_BINS = 1024;

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
count(const int* __restrict__ input, int* histogram, int N, int num_bins) {
    __shared__ int counts[MAX_BINS];
    int t = threadIdx.x;
    for (int bin = t; bin < num_bins; bin += THREADS) counts[bin] = 0;
    __syncthreads();

    // As an unsigned number, a negative value is too large: one comparison checks both ends.
    auto tally = [&](unsigned value) {
        if (value < num_bins) atomicAdd(&counts[value], 1);
    };
    const int4* quads = reinterpret_cast<const int4*>(input);
    int whole = N / 4, stride = gridDim.x * THREADS;
    for (int i = blockIdx.x * THREADS + t; i < whole; i += LOADS * stride) {
        // Ask for everything before using anything, so that the waits overlap.
        int4 v[LOADS];
#pragma unroll
        for (int j = 0; j < LOADS; j++)
            v[j] = i + j * stride < whole ? quads[i + j * stride] : make_int4(-1, -1, -1, -1);
#pragma unroll
        for (int j = 0; j < LOADS; j++) tally(v[j].x), tally(v[j].y), tally(v[j].z), tally(v[j].w);
    }
    if (blockIdx.x == 0 && t < N % 4) tally(input[4 * whole + t]);

    __syncthreads();
    for (int bin = t; bin < num_bins; bin += THREADS) atomicAdd(&histogram[bin], counts[bin]);
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    int multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    int blocks = min(BLOCKS_PER_SM * multiprocessors, N / (4 * LOADS * THREADS) + 1);
    count<<<blocks, THREADS>>>(input, histogram, N, num_bins);
}
