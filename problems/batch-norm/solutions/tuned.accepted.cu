// One launch goes over the columns in rounds, and keeps most of a round on the chip between passes.
//
// A block takes a narrow strip of columns, and a share of its rows. It keeps what it can in
// registers and shared memory. Once the few blocks of a strip have pooled their sums, it goes back
// over the rest in reverse, starting with what the L2 cache still holds.
#include <cooperative_groups.h>

constexpr int THREADS = 512, WARPS = THREADS / 32;
constexpr int LANES = 16; // along a row of a strip
constexpr int LOADS = 4; // the rows that a thread reads in one step
constexpr int HELD = 16; // those that stay in its registers
constexpr int AHEAD = 8; // and those of the next round that it asks for before it waits

// A thread moves one float or four at a time, as a T. This is the kth of them.
template <class T> __device__ float& part(T& item, int k) {
    return reinterpret_cast<float*>(&item)[k];
}

// Of a column's differences from its first value. Unlike those of the values themselves, these lose
// nothing when the mean is large and the variance small.
struct __align__(8) Sums {
    float plain, squared;
    __device__ void operator+=(Sums other) { plain += other.plain, squared += other.squared; }
};

// Each thread brings the sums of its WIDTH columns. Thread t gets the block's for column t.
template <int WIDTH> __device__ Sums block_sums(Sums (&own)[WIDTH]) {
    __shared__ Sums of_warps[WARPS][LANES * WIDTH];
    int t = threadIdx.x;
    for (int k = 0; k < WIDTH; k++) {
        for (int mask = LANES; mask < 32; mask *= 2)
            own[k] += {__shfl_xor_sync(~0u, own[k].plain, mask),
                       __shfl_xor_sync(~0u, own[k].squared, mask)};
        if (t % 32 < LANES) of_warps[t / 32][t % 32 * WIDTH + k] = own[k];
    }
    __syncthreads();
    Sums all = {};
    if (t < LANES * WIDTH)
        for (int warp = 0; warp < WARPS; warp++) all += of_warps[warp][t];
    return all;
}

template <class T>
__global__ void __launch_bounds__(THREADS)
normalise(const float* input, const float* gamma, const float* beta, float* output, int N, int C,
          float eps, Sums* of_blocks, int kept_steps) {
    constexpr int WIDTH = sizeof(T) / sizeof(float), STRIP = LANES * WIDTH;
    extern __shared__ float4 spare[];
    __shared__ __align__(16) float means[STRIP], scales[STRIP], shifts[STRIP];
    auto kept = reinterpret_cast<T(*)[LOADS][THREADS]>(spare);
    int t = threadIdx.x, across = gridDim.x * STRIP;
    int first_row = (blockIdx.y * THREADS + t) / LANES, down = gridDim.y * (THREADS / LANES);

    for (int left = 0; left < C; left += across) {
        int strip = left + blockIdx.x * STRIP, col = strip + t % LANES * WIDTH;
        int rows = col < C ? (N - first_row + down - 1) / down : 0;
        int steps = (rows - HELD + LOADS - 1) / LOADS;
        auto place = [&](int n) { return (first_row + n * down) * C + col; };

        // Reads this thread's nth row. __ldcs and __stcs mark data as the first to leave the cache,
        // which saves it for what will be read again.
        auto read = [&](int n, bool again) {
            const T* p = reinterpret_cast<const T*>(input + place(n));
            return n >= rows ? T{} : again ? __ldcg(p) : __ldcs(p);
        };
        T origin = col < C ? *reinterpret_cast<const T*>(input + col) : T{};
        Sums sums[WIDTH] = {};
        auto add = [&](int n, T x) {
            if (n >= rows) return;
            for (int k = 0; k < WIDTH; k++) {
                float difference = part(x, k) - part(origin, k);
                sums[k] += {difference, difference * difference};
            }
        };

        T v[LOADS], held[HELD];
        for (int step = 0; step < steps; step++) {
#pragma unroll
            for (int j = 0; j < LOADS; j++)
                v[j] = read(HELD + step * LOADS + j, step >= kept_steps);
#pragma unroll
            for (int j = 0; j < LOADS; j++) {
                if (step < kept_steps) kept[step][j][t] = v[j];
                add(HELD + step * LOADS + j, v[j]);
            }
        }
#pragma unroll
        for (int j = 0; j < HELD; j++) held[j] = read(j, false);
        bool has_column = t < STRIP && strip + t < C;
        float first = 0, own_gamma = 0, own_beta = 0;
        if (has_column)
            first = input[strip + t], own_gamma = gamma[strip + t], own_beta = beta[strip + t];
#pragma unroll
        for (int j = 0; j < HELD; j++) add(j, held[j]);
        // This keeps the memory bus busy while the blocks wait for each other.
        if (col + across < C)
            for (int n = HELD; n < min(HELD + AHEAD, rows); n++)
                asm volatile("prefetch.global.L2 [%0];" :: "l"(input + place(n) + across));

        Sums all = block_sums(sums);
        if (has_column) of_blocks[blockIdx.y * C + strip + t] = all;
        if (gridDim.y > 1) cooperative_groups::this_grid().sync();
        if (has_column) {
            all = {};
#pragma unroll 8
            for (int y = 0; y < gridDim.y; y++) all += of_blocks[y * C + strip + t];
            float offset = all.plain / N, variance = fmaxf(all.squared / N - offset * offset, 0);
            means[t] = first + offset;
            scales[t] = own_gamma * rsqrtf(variance + eps);
            shifts[t] = own_beta;
        }
        __syncthreads();
        if (rows == 0) continue;

        auto mine = [&](const float* each) { return reinterpret_cast<const T*>(each)[t % LANES]; };
        T mean = mine(means), scale = mine(scales), shift = mine(shifts);
        auto write = [&](int n, T x) {
            for (int k = 0; k < WIDTH; k++)
                part(x, k) = (part(x, k) - part(mean, k)) * part(scale, k) + part(shift, k);
            if (n < rows) __stcs(reinterpret_cast<T*>(output + place(n)), x);
        };
        for (int step = steps - 1; step >= 0; step--) {
#pragma unroll
            for (int j = 0; j < LOADS; j++)
                v[j] = step < kept_steps ? kept[step][j][t] : read(HELD + step * LOADS + j, false);
#pragma unroll
            for (int j = 0; j < LOADS; j++) write(HELD + step * LOADS + j, v[j]);
        }
#pragma unroll
        for (int j = 0; j < HELD; j++) write(j, held[j]);
    }
}

extern "C" void solve(const float* input, const float* gamma, const float* beta, float* output,
                      int N, int C, float eps) {
    int width = C % 4 == 0 ? 4 : 1;
    auto kernel = width == 4 ? normalise<float4> : normalise<float>;
    int multiprocessors, room;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaDeviceGetAttribute(&room, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, kernel);
    int step_bytes = LOADS * THREADS * width * sizeof(float);
    int kept_steps = (room - attributes.sharedSizeBytes) / step_bytes;
    int shared_bytes = kept_steps * step_bytes;
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);

    // Each round costs a barrier, so their number is rounded down, and the cache holds the excess.
    int on_chip = multiprocessors * THREADS * (HELD + kept_steps * LOADS) * width;
    int rounds = max(1, N * C / on_chip), strips = (C - 1) / (LANES * width) + 1;
    int at_once = min(multiprocessors, (strips + rounds - 1) / rounds);
    dim3 grid(at_once, max(1, min(multiprocessors / at_once, N / (HELD * THREADS / LANES))));
    Sums* of_blocks;
    cudaMalloc(&of_blocks, grid.y * C * sizeof(Sums));
    void* arguments[] = {&input, &gamma, &beta, &output, &N, &C, &eps, &of_blocks, &kept_steps};
    // Blocks can wait for each other only if all run at once, which a cooperative launch ensures.
    if (grid.y > 1) cudaLaunchCooperativeKernel(kernel, grid, THREADS, arguments, shared_bytes);
    else cudaLaunchKernel(kernel, grid, THREADS, arguments, shared_bytes);
    cudaFree(of_blocks);
}
