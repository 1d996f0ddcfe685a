// Finds the k-th largest value a bit at a time, collects those above it, and ranks them.
__device__ unsigned ordered(float x) {
    unsigned bits = __float_as_uint(x);
    return bits >> 31 ? ~bits : bits | 0x80000000;
}

__global__ void count_from(const float* input, int N, unsigned bar, int* count) {
    int mine = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        mine += ordered(input[i]) >= bar;
    if (mine) atomicAdd(count, mine);
}

// Values above the bar fill `best` from the front, and copies of the bar fill what is left.
__global__ void collect(const float* input, int N, unsigned bar, bool ties, float* best, int k,
                        int* count) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x) {
        if (ties ? ordered(input[i]) != bar : ordered(input[i]) <= bar) continue;
        int place = atomicAdd(count, 1);
        if (place < k) best[place] = input[i];
    }
}

__global__ void rank(const float* best, float* output, int k) {
    int i = threadIdx.x, before = 0;
    for (int j = 0; j < k; j++) before += best[j] > best[i] || (best[j] == best[i] && j < i);
    output[before] = best[i];
}

extern "C" void solve(const float* input, float* output, int N, int k) {
    int blocks = min(1024, N / 4096 + 1);
    int* count;
    float* best;
    cudaMalloc(&count, sizeof(int));
    cudaMalloc(&best, k * sizeof(float));
    unsigned bar = 0;
    for (unsigned bit = 1u << 31; bit; bit /= 2) {
        int found;
        cudaMemset(count, 0, sizeof(int));
        count_from<<<blocks, 256>>>(input, N, bar | bit, count);
        cudaMemcpy(&found, count, sizeof(int), cudaMemcpyDeviceToHost);
        if (found >= k) bar |= bit;
    }
    cudaMemset(count, 0, sizeof(int));
    collect<<<blocks, 256>>>(input, N, bar, false, best, k, count);
    collect<<<blocks, 256>>>(input, N, bar, true, best, k, count);
    rank<<<1, k>>>(best, output, k);
    cudaFree(count);
    cudaFree(best);
}
