// A block adds up one row of the rectangle, and reads its aligned middle 16 bytes at a time.
constexpr int THREADS = 256;
constexpr int LOADS = 6;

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

// This thread's share of the sum of input[begin] to input[end - 1], as number `rank` of `threads`.
__device__ int sum_share(const int* __restrict__ input, int begin, int end, int rank, int threads) {
    // The whole int4s are those from `first` up to `last`. At most three ints lie on either side.
    int first = (begin + 3) / 4, last = max(first, end / 4);
    int head = begin + rank < min(4 * first, end) ? input[begin + rank] : 0;
    int tail = 4 * last + rank < end ? input[4 * last + rank] : 0;

    const int4* quads = reinterpret_cast<const int4*>(input);
    int sum = 0;
    for (int i = first + rank; i < last; i += LOADS * threads) {
        // Ask for everything before using anything, so that the waits overlap.
        int4 v[LOADS];
#pragma unroll
        for (int j = 0; j < LOADS; j++)
            v[j] = i + j * threads < last ? quads[i + j * threads] : int4{};
        for (int4 q : v) sum += q.x + q.y + q.z + q.w;
    }
    return head + sum + tail;
}

// `corner` is the index of the rectangle's first element.
__global__ void __launch_bounds__(THREADS)
total(const int* __restrict__ input, int* output, int corner, int width, int M) {
    int begin = corner + blockIdx.x * M;
    int sum = block_sum(sum_share(input, begin, begin + width, threadIdx.x, THREADS));
    if (threadIdx.x == 0) atomicAdd(output, sum);
}

extern "C" void solve(const int* input, int* output, int N, int M, int S_ROW, int E_ROW, int S_COL,
                      int E_COL) {
    total<<<E_ROW - S_ROW + 1, THREADS>>>(input, output, S_ROW * M + S_COL, E_COL - S_COL + 1, M);
}
