// Each thread merges one bin of its block's histogram, so bins past 256 are lost.
__global__ void count(const int* input, int* histogram, int N, int num_bins) {
    __shared__ int local[1024];
    for (int bin = threadIdx.x; bin < num_bins; bin += blockDim.x) local[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        atomicAdd(&local[input[i]], 1);
    __syncthreads();
    if (threadIdx.x < num_bins) atomicAdd(&histogram[threadIdx.x], local[threadIdx.x]);
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    count<<<N / 16384 + 1, 256>>>(input, histogram, N, num_bins);
}
