// A block takes one row, and reads it eight halves to a load, with several loads in flight.
//
// Every block reads all of x, but from the cache: only A comes from DRAM.
#include <cuda_fp16.h>

constexpr int THREADS = 256;
constexpr int LOADS = 4;

__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

// Thread 0 gets the result.
__device__ float block_sum(float value) {
    __shared__ float partial[THREADS / 32];
    int t = threadIdx.x;
    value = warp_sum(value);
    if (t % 32 == 0) partial[t / 32] = value;
    __syncthreads();
    return t < 32 ? warp_sum(t < THREADS / 32 ? partial[t] : 0) : 0;
}

// The dot product of two sets of eight halves, each of which came in one 16-byte load.
__device__ float dot8(uint4 a, uint4 b) {
    float sum = 0;
#pragma unroll
    for (int k = 0; k < 4; k++) {
        float2 p = __half22float2(reinterpret_cast<const half2*>(&a)[k]);
        float2 q = __half22float2(reinterpret_cast<const half2*>(&b)[k]);
        sum = fmaf(p.y, q.y, fmaf(p.x, q.x, sum));
    }
    return sum;
}

// `count` is the number of uint4s in a row.
__global__ void __launch_bounds__(THREADS)
multiply(const uint4* __restrict__ A, const uint4* __restrict__ x, half* y, int count) {
    const uint4* row = A + blockIdx.x * count;
    float sum = 0;
    for (int i = threadIdx.x; i < count; i += LOADS * THREADS) {
        // Ask for everything before using anything, so that the waits overlap. __ldcs marks the
        // row as the first to leave the cache, which saves it for x.
        uint4 a[LOADS];
#pragma unroll
        for (int j = 0; j < LOADS; j++)
            a[j] = i + j * THREADS < count ? __ldcs(row + i + j * THREADS) : uint4{};
#pragma unroll
        for (int j = 0; j < LOADS; j++) sum += dot8(a[j], x[min(i + j * THREADS, count - 1)]);
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) y[blockIdx.x] = __float2half(sum);
}

extern "C" void solve(const half* A, const half* x, half* y, int M, int K) {
    multiply<<<M, THREADS>>>(reinterpret_cast<const uint4*>(A), reinterpret_cast<const uint4*>(x),
                             y, K / 8);
}
