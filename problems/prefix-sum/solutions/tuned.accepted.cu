// One wave of blocks sweeps the array in rounds, and reads and writes every element only once.
//
// In each round every block takes one tile, publishes its total, and reads those of all the others.
// That exchange takes microseconds while the memory bus is busy, so tiles are as large as the
// registers allow, and rounds overlap: a block scans the tile of round r and adds up that of round
// r + 1, while that of round r + 2 is on its way to shared memory. Unlike decoupled look-back, this
// adds in a fixed order, and so gives the same bits every time.
#include <cooperative_groups.h>
#include <cuda_pipeline.h>

constexpr int THREADS = 512;
constexpr int WARPS = THREADS / 32;

// A warp's part of a tile is some rows of 32 float4s, one after another. GPUs with little shared
// memory take few.
constexpr int MANY_ROWS = 12, FEW_ROWS = 3;
constexpr int ROW_BYTES = THREADS * sizeof(float4); // of shared memory

// A total and the flag that says it is there share one word. They arrive together, with no fence.
using Word = unsigned long long;
constexpr Word READY = Word(1) << 32;

__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

// Scans a warp's 128 values, starting from `carry`, and adds their total to it.
__device__ float4 scan_row(float4 v, float& carry) {
    int lane = threadIdx.x % 32;
    v.y += v.x, v.z += v.y, v.w += v.z;
    float through = v.w;
    for (int offset = 1; offset < 32; offset *= 2) {
        float below = __shfl_up_sync(~0u, through, offset);
        if (lane >= offset) through += below;
    }
    float below = __shfl_up_sync(~0u, through, 1);
    float base = lane == 0 ? carry : carry + below;
    carry += __shfl_sync(~0u, through, 31);
    return {base + v.x, base + v.y, base + v.z, base + v.w};
}

// Zeros stand in for whatever lies past the end.
__device__ void start_load(float4* slot, const float* input, int i, int N) {
    auto at = [&](int k) { return i + k < N ? input[i + k] : 0; };
    if (i + 4 <= N) __pipeline_memcpy_async(slot, input + i, sizeof(float4));
    else *slot = {at(0), at(1), at(2), 0};
}

__device__ void store(float4 v, float* output, int i, int N) {
    if (i + 4 <= N) {
        *reinterpret_cast<float4*>(output + i) = v;
        return;
    }
    if (i < N) output[i] = v.x;
    if (i + 1 < N) output[i + 1] = v.y;
    if (i + 2 < N) output[i + 2] = v.z;
}

template <int ROWS>
__global__ void __launch_bounds__(THREADS, 1)
scan(const float* input, float* output, int N, int rounds, volatile Word* totals) {
    extern __shared__ float4 staged[][THREADS]; // a thread touches only its own slots
    __shared__ float warp_totals[WARPS], all_blocks[WARPS], earlier_blocks[WARPS];
    int t = threadIdx.x, lane = t % 32, warp = t / 32;
    auto place = [&](int round, int row) {
        int tile = round * gridDim.x + blockIdx.x;
        return 4 * (((tile * WARPS + warp) * ROWS + row) * 32 + lane);
    };
    auto fetch = [&](int round) {
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            start_load(&staged[row][t], input, place(round, row), N);
        __pipeline_commit();
    };
    // Thread t reads the total of block t.
    auto peek = [&](int round) -> Word {
        if (round < 0 || t >= gridDim.x) return READY;
        return totals[round * gridDim.x + t];
    };

    // Clearing the flags here, while the first tile is on its way, saves a launch.
    for (int r = t; r < rounds; r += THREADS) totals[r * gridDim.x + blockIdx.x] = 0;
    fetch(0);
    cooperative_groups::this_grid().sync();

    float4 current[ROWS] = {}, next[ROWS];
    float earlier_rounds = 0, earlier_warps = 0;
    for (int round = -1; round < rounds; round++) {
        // Add up the next tile, and publish its total a whole round before it is needed.
        __pipeline_wait_prior(0);
        Word word = peek(round);
        float sum = 0;
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            float4 v = next[row] = staged[row][t];
            sum += (v.x + v.y) + (v.z + v.w);
        }
        sum = warp_sum(sum);
        if (lane == 0) warp_totals[warp] = sum;
        __syncthreads();
        float warp_total = lane < WARPS ? warp_totals[lane] : 0;
        Word own = READY | __float_as_uint(warp_sum(warp_total));
        if (t == 0 && round + 1 < rounds) totals[(round + 1) * gridDim.x + blockIdx.x] = own;
        fetch(round + 2);

        // Gather this round's totals.
        while (word < READY) word = peek(round);
        float total = __uint_as_float(unsigned(word));
        float all = warp_sum(total), earlier = warp_sum(t < blockIdx.x ? total : 0);
        if (lane == 0) all_blocks[warp] = all, earlier_blocks[warp] = earlier;
        __syncthreads();
        all = warp_sum(lane < WARPS ? all_blocks[lane] : 0);
        earlier = warp_sum(lane < WARPS ? earlier_blocks[lane] : 0);

        // Scan this round's tile.
        float carry = earlier_rounds + (earlier + earlier_warps);
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            if (round >= 0) store(scan_row(current[row], carry), output, place(round, row), N);
            current[row] = next[row];
        }
        earlier_rounds += all;
        earlier_warps = warp_sum(lane < warp ? warp_total : 0);
    }
}

extern "C" void solve(const float* input, float* output, int N) {
    int multiprocessors, room;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaDeviceGetAttribute(&room, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
    int rows = room > MANY_ROWS * ROW_BYTES ? MANY_ROWS : FEW_ROWS;
    auto kernel = rows == MANY_ROWS ? scan<MANY_ROWS> : scan<FEW_ROWS>;
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, rows * ROW_BYTES);

    // Blocks can wait for each other only if all run at once, which a cooperative launch ensures.
    int tiles = (N - 1) / (4 * rows * THREADS) + 1;
    int blocks = min(min(multiprocessors, THREADS), tiles);
    int rounds = (tiles + blocks - 1) / blocks;
    Word* totals;
    cudaMalloc(&totals, rounds * blocks * sizeof(Word));
    void* arguments[] = {&input, &output, &N, &rounds, &totals};
    cudaLaunchCooperativeKernel(kernel, blocks, THREADS, arguments, rows * ROW_BYTES);
    cudaFree(totals);
}
