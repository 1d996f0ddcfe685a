// One wave of blocks streams both vectors, eight halves to a load, and accumulates in float.
//
// The blocks add into a float, since the result may be rounded only once. The last of them to
// finish does the rounding, which saves a second launch.
#include <cuda_fp16.h>

constexpr int THREADS = 1024;
constexpr int BLOCKS_PER_SM = 2;
constexpr int LOADS = 2; // from each array

// Both are back at zero when the kernel ends.
__device__ float total;
__device__ unsigned finished;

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

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
dot(const half* __restrict__ A, const half* __restrict__ B, half* result, int N) {
    int t = threadIdx.x, count = N / 8, stride = gridDim.x * THREADS;
    auto load = [&](const half* array, int i) {
        return i < count ? reinterpret_cast<const uint4*>(array)[i] : uint4{};
    };
    float sum = 0;
    for (int i = blockIdx.x * THREADS + t; i < count; i += LOADS * stride) {
        // Ask for everything before using anything, so that the waits overlap.
        uint4 a[LOADS], b[LOADS];
#pragma unroll
        for (int j = 0; j < LOADS; j++) {
            a[j] = load(A, i + j * stride);
            b[j] = load(B, i + j * stride);
        }
#pragma unroll
        for (int j = 0; j < LOADS; j++) sum += dot8(a[j], b[j]);
    }
    if (blockIdx.x == 0 && t < N % 8)
        sum += __half2float(A[8 * count + t]) * __half2float(B[8 * count + t]);
    sum = block_sum(sum);
    if (t != 0) return;

    atomicAdd(&total, sum);
    __threadfence(); // whoever sees this block counted must also see its sum
    if (atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1) {
        __threadfence();
        *result = __float2half(atomicExch(&total, 0));
    }
}

extern "C" void solve(const half* A, const half* B, half* result, int N) {
    int multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    int blocks = min(BLOCKS_PER_SM * multiprocessors, N / (8 * LOADS * THREADS) + 1);
    dot<<<blocks, THREADS>>>(A, B, result, N);
}
