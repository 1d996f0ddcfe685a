// A single pass, in which each tile looks back at the totals that earlier tiles have published.
//
// This is decoupled look-back (Merrill and Garland, 2016): every element is read once and written
// once. A tile publishes its own total as soon as it has it, and the total of everything up to its
// end when it knows that, so no tile waits for a whole chain of others.
#include <cuda_pipeline.h>

constexpr int THREADS = 256;
constexpr int ROWS = 8; // a warp takes this many rows of 32 float4s, one after another
constexpr int WARPS = THREADS / 32;
constexpr int TILE = 4 * ROWS * THREADS;

// A state and its value share one 64-bit word. They arrive together, and so need no fence.
using Word = unsigned long long;
enum State { NOT_READY, OWN_TOTAL, RUNNING_TOTAL };

__device__ Word pack(State state, float value) {
    return Word(state) << 32 | __float_as_uint(value);
}

__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

__device__ float warp_scan(float value, int lane) {
    for (int offset = 1; offset < 32; offset *= 2) {
        float below = __shfl_up_sync(~0u, value, offset);
        if (lane >= offset) value += below;
    }
    return value;
}

// The total of all tiles before this one. A warp reads 32 of them at a time, nearest first, and
// stops at the first running total.
__device__ float look_back(const volatile Word* published, int tile, int lane) {
    float sum = 0;
    for (int other = tile - 1 - lane;; other -= 32) {
        Word word;
        do word = other >= 0 ? published[other] : pack(RUNNING_TOTAL, 0);
        while (__any_sync(~0u, word >> 32 == NOT_READY));
        unsigned running = __ballot_sync(~0u, word >> 32 == RUNNING_TOTAL);
        if (running == 0 || lane < __ffs(running)) sum += __uint_as_float(unsigned(word));
        if (running != 0) return warp_sum(sum);
    }
}

__global__ void __launch_bounds__(THREADS)
scan(const float* input, float* output, int N, volatile Word* published, Word* tickets) {
    // The tile waits in shared memory, which holds more than registers would: while some blocks
    // look back, others keep the memory bus busy.
    __shared__ float4 held[ROWS][THREADS];
    __shared__ float warp_totals[WARPS], before_tile;
    __shared__ int ticket;
    int t = threadIdx.x, lane = t % 32, warp = t / 32;

    // Tiles go to blocks in the order that they start, so a block waits only for running ones.
    if (t == 0) ticket = atomicAdd(tickets, 1);
    __syncthreads();
    int tile = ticket;
    int first = tile * TILE + 4 * (warp * ROWS * 32 + lane);

#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        int i = first + row * 128;
        auto at = [&](int k) { return i + k < N ? input[i + k] : 0; };
        if (i + 4 <= N) __pipeline_memcpy_async(&held[row][t], input + i, sizeof(float4));
        else held[row][t] = {at(0), at(1), at(2), 0};
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);

    // Others are waiting for the total, so it comes first and the scan later.
    float sum = 0;
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        float4 v = held[row][t];
        sum += (v.x + v.y) + (v.z + v.w);
    }
    sum = warp_sum(sum);
    if (lane == 0) warp_totals[warp] = sum;
    __syncthreads();
    if (warp == 0) {
        float total = warp_sum(lane < WARPS ? warp_totals[lane] : 0);
        if (lane == 0) published[tile] = pack(OWN_TOTAL, total);
        float before = look_back(published, tile, lane);
        if (lane == 0) published[tile] = pack(RUNNING_TOTAL, before + total), before_tile = before;
    }
    __syncthreads();

    float carry = before_tile + warp_sum(lane < warp ? warp_totals[lane] : 0);
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        float4 v = held[row][t];
        v.y += v.x, v.z += v.y, v.w += v.z;
        float through = warp_scan(v.w, lane);
        float below = __shfl_up_sync(~0u, through, 1);
        float base = lane == 0 ? carry : carry + below;
        carry += __shfl_sync(~0u, through, 31);
        v = {base + v.x, base + v.y, base + v.z, base + v.w};

        int i = first + row * 128;
        if (i + 4 <= N) {
            *reinterpret_cast<float4*>(output + i) = v;
        } else {
            if (i < N) output[i] = v.x;
            if (i + 1 < N) output[i + 1] = v.y;
            if (i + 2 < N) output[i + 2] = v.z;
        }
    }
}

extern "C" void solve(const float* input, float* output, int N) {
    int tiles = (N + TILE - 1) / TILE;
    Word* words; // one for each tile, then the ticket counter
    cudaMalloc(&words, (tiles + 1) * sizeof(Word));
    cudaMemsetAsync(words, 0, (tiles + 1) * sizeof(Word));
    scan<<<tiles, THREADS>>>(input, output, N, words, words + tiles);
    cudaFree(words);
}
