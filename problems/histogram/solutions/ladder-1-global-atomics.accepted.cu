// Each thread counts one element in global memory, so the whole GPU queues for the same few words.
constexpr int THREADS = 1024;

__global__ void count(const int* input, int* histogram, int N, int num_bins) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < N) atomicAdd(&histogram[input[i]], 1);
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    int blocks = (N + THREADS - 1) / THREADS;
    count<<<blocks, THREADS>>>(input, histogram, N, num_bins);
}
