// One wave of blocks streams the input, counts in registers, and makes one atomic for each block.
//
// The shape plays no part: the elements lie end to end, so they are read as one vector.
constexpr int THREADS = 1024;
constexpr int BLOCKS_PER_SM = 2;
constexpr int LOADS = 4;

__device__ int warp_sum(int value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

// Thread 0 gets the result.
__device__ int block_sum(int value) {
    __shared__ int partial[THREADS / 32];
    int t = threadIdx.x;
    value = warp_sum(value);
    if (t % 32 == 0) partial[t / 32] = value;
    __syncthreads();
    return t < 32 ? warp_sum(t < THREADS / 32 ? partial[t] : 0) : 0;
}

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
count_equal(const int* __restrict__ input, int* output, int length, int wanted) {
    const int4* quads = reinterpret_cast<const int4*>(input);
    int t = threadIdx.x, count = length / 4, stride = gridDim.x * THREADS, matches = 0;
    int4 no_match = {~wanted, ~wanted, ~wanted, ~wanted};
    for (int i = blockIdx.x * THREADS + t; i < count; i += LOADS * stride) {
        // Ask for everything before using anything, so that the waits overlap.
        int4 v[LOADS];
#pragma unroll
        for (int j = 0; j < LOADS; j++)
            v[j] = i + j * stride < count ? quads[i + j * stride] : no_match;
        for (int4 q : v)
            matches += (q.x == wanted) + (q.y == wanted) + (q.z == wanted) + (q.w == wanted);
    }
    if (blockIdx.x == 0 && t < length % 4) matches += input[4 * count + t] == wanted;
    matches = block_sum(matches);
    if (t == 0) atomicAdd(output, matches);
}

extern "C" void solve(const int* input, int* output, int N, int M, int K, int P) {
    int multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    int length = N * M * K;
    int blocks = min(BLOCKS_PER_SM * multiprocessors, length / (4 * LOADS * THREADS) + 1);
    count_equal<<<blocks, THREADS>>>(input, output, length, P);
}
