// A block holds one group on the chip, so the mean, the variance and the output share one read.
//
// A group is one run of memory. Its first part stays in registers, and the next in shared memory.
// Only what fits in neither is read again.
constexpr int MAX_THREADS = 1024;
constexpr int HELD = 8; // the packs that stay in a thread's registers

// WIDTH floats that move in one instruction.
template <int WIDTH> struct alignas(4 * WIDTH) Pack {
    float v[WIDTH];
};

__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

// Every thread gets the result. Each call needs a `partial` of its own, with room for every warp.
__device__ float block_sum(float value, float* partial) {
    int lane = threadIdx.x % 32;
    value = warp_sum(value);
    if (lane == 0) partial[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_sum(lane < blockDim.x / 32 ? partial[lane] : 0);
}

// A channel has `per_channel` packs, and shared memory has room for `kept_count`.
template <int WIDTH>
__global__ void __launch_bounds__(MAX_THREADS)
normalise(const float* __restrict__ X, const float* __restrict__ gamma,
          const float* __restrict__ beta, float* __restrict__ Y, int channels, int per_channel,
          float eps, int kept_count) {
    extern __shared__ float4 spare[];
    __shared__ float partial[2][MAX_THREADS / 32];
    int t = threadIdx.x, threads = blockDim.x, count = channels * per_channel;
    int start = (blockIdx.y * gridDim.x + blockIdx.x) * count;
    auto in = reinterpret_cast<const Pack<WIDTH>*>(X) + start;
    auto out = reinterpret_cast<Pack<WIDTH>*>(Y) + start;
    auto kept = reinterpret_cast<Pack<WIDTH>*>(spare);
    int held_end = HELD * threads, kept_end = min(count, held_end + kept_count);

    // A thread reads back only what it stored itself, so this needs no barrier.
#pragma unroll 8
    for (int i = held_end + t; i < kept_end; i += threads) kept[i - held_end] = in[i];
    Pack<WIDTH> held[HELD];
#pragma unroll
    for (int j = 0; j < HELD; j++) held[j] = in[min(j * threads + t, count - 1)];

    // Calls visit(index, pack) for each of this thread's packs, wherever it is.
    auto for_each = [&](auto visit) {
#pragma unroll
        for (int j = 0; j < HELD; j++)
            if (j * threads + t < count) visit(j * threads + t, held[j]);
        int i = held_end + t;
        for (; i < kept_end; i += threads) visit(i, kept[i - held_end]);
        for (; i < count; i += threads) visit(i, in[i]);
    };

    float sum = 0, squares = 0;
    for_each([&](int, Pack<WIDTH> x) {
        for (float value : x.v) sum += value;
    });
    float mean = block_sum(sum, partial[0]) / (count * WIDTH);
    for_each([&](int, Pack<WIDTH> x) {
        for (float value : x.v) squares += (value - mean) * (value - mean);
    });
    float scale = rsqrtf(block_sum(squares, partial[1]) / (count * WIDTH) + eps);
    for_each([&](unsigned i, Pack<WIDTH> x) {
        int c = blockIdx.x * channels + i / per_channel;
        float factor = gamma[c] * scale, shift = beta[c];
        for (float& value : x.v) value = (value - mean) * factor + shift;
        out[i] = x;
    });
}

extern "C" void solve(const float* X, const float* gamma, const float* beta, float* Y, int N,
                      int C, int H, int W, int G, float eps) {
    int width = H * W % 4 == 0 ? 4 : 1; // a pack must be aligned, and lie within one channel
    auto kernel = width == 4 ? normalise<4> : normalise<1>;
    int per_channel = H * W / width, count = C / G * per_channel;
    int threads = min(MAX_THREADS, 32 * ((count - 1) / (32 * HELD) + 1));

    int room;
    cudaDeviceGetAttribute(&room, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
    room -= 1024; // block_sum needs a little too
    int pack_bytes = width * sizeof(float);
    int kept_count = min(max(count - HELD * threads, 0), room / pack_bytes);
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, room);
    kernel<<<dim3(G, N), threads, kept_count * pack_bytes>>>(X, gamma, beta, Y, C / G, per_channel,
                                                             eps, kept_count);
}
