// Counts the element after the last too, which poison never matches.

// Every thread of the block calls this; thread 0 gets the total.
__device__ int block_sum(int value) {
    __shared__ int partial[256];
    partial[threadIdx.x] = value;
    for (int step = 128; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
    }
    return partial[threadIdx.x];
}

__global__ void count(const int* input, int* output, int n, int wanted) {
    int sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i <= n; i += gridDim.x * blockDim.x) {
        if (input[i] == wanted) sum++; // <- the cause
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) atomicAdd(output, sum);
}

extern "C" void solve(const int* input, int* output, int N, int K) {
    count<<<N / 2048 + 1, 256>>>(input, output, N, K);
}
// Cause: out_of_bounds
// Cause says: but input has
// Mend: i <= n; => i < n;
