// One launch finds the statistics and then normalises, and keeps much of the input on the chip.
//
// A block takes a strip of columns as wide as a warp's load, and a share of its rows. It keeps what
// it can in registers and shared memory. Once the blocks of a strip have pooled their statistics,
// it goes back over the rest in reverse, starting with what the L2 cache still holds.
#include <cooperative_groups.h>

constexpr int WARPS = 16;
constexpr int THREADS = 32 * WARPS;
constexpr int LOADS = 4; // the rows that a thread reads in one step
constexpr int HELD = 18; // and those that stay in its registers

// A thread moves one float or four at a time, as a T. This is the kth of them.
template <class T> __device__ float& part(T& item, int k) {
    return reinterpret_cast<float*>(&item)[k];
}

// Some values in summary: their mean, and the sum of their squared deviations from it. Unlike a sum
// of squares, this loses nothing when the mean is large and the variance small.
struct __align__(8) Moments {
    float mean, squares;
};

// The moments of a's values and b's together, where at least one of the two has some.
__device__ Moments merge(Moments a, int a_count, Moments b, int b_count) {
    float gap = b.mean - a.mean, share = __fdividef(b_count, a_count + b_count);
    return {a.mean + gap * share, a.squares + b.squares + gap * gap * (a_count * share)};
}

// Rows are dealt in turn to `hands` takers. This is how many of them the ith gets.
__device__ int dealt(int rows, int i, int hands) { return (rows - i + hands - 1) / hands; }

// Merges the moments of all the takers, which lie `pitch` apart.
__device__ Moments merge_all(const Moments* each, int pitch, int rows, int hands) {
    Moments all = {};
    int count = 0, least = rows / hands, extra = rows % hands;
#pragma unroll 8
    for (int i = 0; i < hands; i++) {
        all = merge(all, count, each[i * pitch], least + (i < extra));
        count += least + (i < extra);
    }
    return all;
}

template <class T>
__global__ void __launch_bounds__(THREADS)
normalise(const float* input, const float* gamma, const float* beta, float* output, int N, int C,
          float eps, Moments* of_blocks, int kept_steps) {
    constexpr int WIDTH = sizeof(T) / sizeof(float), STRIP = 32 * WIDTH;
    extern __shared__ float4 spare[];
    auto kept = reinterpret_cast<T(*)[LOADS][THREADS]>(spare);
    int t = threadIdx.x, lane = t % 32, warp = t / 32, col = blockIdx.x * STRIP + lane * WIDTH;
    int block_rows = dealt(N, blockIdx.y, gridDim.y);
    int rows = col < C ? dealt(block_rows, warp, WARPS) : 0;
    int steps = (rows - HELD + LOADS - 1) / LOADS;
    int start = (warp * gridDim.y + blockIdx.y) * C + col, stride = WARPS * gridDim.y * C;

    // Reads this thread's nth row. __ldcs and __stcs mark data as the first to leave the cache,
    // which saves it for what will be read again.
    auto read = [&](int n, bool again) {
        const T* p = reinterpret_cast<const T*>(input + start + n * stride);
        return n >= rows ? T{} : again ? __ldcg(p) : __ldcs(p);
    };
    Moments moments[WIDTH] = {};
    int count = 0;
    auto absorb = [&](int n, T x) {
        if (n >= rows) return;
        for (int k = 0; k < WIDTH; k++) moments[k] = merge(moments[k], count, {part(x, k), 0}, 1);
        count++;
    };

    T v[LOADS], held[HELD];
    for (int step = 0; step < steps; step++) {
#pragma unroll
        for (int j = 0; j < LOADS; j++) v[j] = read(HELD + step * LOADS + j, step >= kept_steps);
#pragma unroll
        for (int j = 0; j < LOADS; j++) {
            if (step < kept_steps) kept[step][j][t] = v[j];
            absorb(HELD + step * LOADS + j, v[j]);
        }
    }
#pragma unroll
    for (int j = 0; j < HELD; j++) held[j] = read(j, false);
#pragma unroll
    for (int j = 0; j < HELD; j++) absorb(j, held[j]);

    // One thread for each column merges the warps, and then the blocks.
    __shared__ Moments of_warps[WARPS][STRIP];
    __shared__ __align__(16) float means[STRIP], scales[STRIP], shifts[STRIP];
    for (int k = 0; k < WIDTH; k++) of_warps[warp][lane * WIDTH + k] = moments[k];
    __syncthreads();
    int c = blockIdx.x * STRIP + t;
    bool merges = t < STRIP && c < C;
    if (merges)
        of_blocks[blockIdx.y * C + c] = merge_all(of_warps[0] + t, STRIP, block_rows, WARPS);
    if (gridDim.y > 1) cooperative_groups::this_grid().sync();
    if (merges) {
        Moments all = merge_all(of_blocks + c, C, N, gridDim.y);
        means[t] = all.mean;
        scales[t] = gamma[c] * rsqrtf(all.squares / N + eps);
        shifts[t] = beta[c];
    }
    __syncthreads();
    if (rows == 0) return;

    auto mine = [&](const float* strip) { return reinterpret_cast<const T*>(strip)[lane]; };
    T mean = mine(means), scale = mine(scales), shift = mine(shifts);
    auto write = [&](int n, T x) {
        for (int k = 0; k < WIDTH; k++)
            part(x, k) = (part(x, k) - part(mean, k)) * part(scale, k) + part(shift, k);
        if (n < rows) __stcs(reinterpret_cast<T*>(output + start + n * stride), x);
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

    int strips = (C - 1) / (32 * width) + 1;
    dim3 grid(strips, max(1, min(multiprocessors / strips, N / (HELD * WARPS))));
    Moments* of_blocks;
    cudaMalloc(&of_blocks, grid.y * C * sizeof(Moments));
    void* arguments[] = {&input, &gamma, &beta, &output, &N, &C, &eps, &of_blocks, &kept_steps};
    // Blocks can wait for each other only if all run at once, which a cooperative launch ensures.
    if (grid.y > 1) cudaLaunchCooperativeKernel(kernel, grid, THREADS, arguments, shared_bytes);
    else cudaLaunchKernel(kernel, grid, THREADS, arguments, shared_bytes);
    cudaFree(of_blocks);
}
