// Each thread computes 20 neighbouring outputs from a window of the signal that slides through its
// registers. Four taps then cost two 16-byte loads from shared memory, and 80 multiply-adds.
#include <cuda_pipeline.h>

constexpr int THREADS = 128;
constexpr int OUTPUTS = 20; // an odd number of float4s, so that threads' windows share no bank
constexpr int TILE = THREADS * OUTPUTS;

// The window is a ring. After as many taps as it has places it is back where it began, so a loop
// unrolled that far indexes it only with constants, and moves nothing.
constexpr int WINDOW = OUTPUTS + 4;
constexpr int MAX_TAPS = (2047 + WINDOW - 1) / WINDOW * WINDOW;

// Starts to copy `count` floats, with zeros for those past `available`.
__device__ void start_copy(float4* to, const float* from, int count, int available) {
    for (int i = 4 * threadIdx.x; i < count; i += 4 * THREADS) {
        auto at = [&](int k) { return i + k < available ? from[i + k] : 0; };
        if (i + 4 <= available) __pipeline_memcpy_async(&to[i / 4], from + i, sizeof(float4));
        else to[i / 4] = {at(0), at(1), at(2), 0};
    }
}

__device__ void unpack(float4 v, float* to) { to[0] = v.x, to[1] = v.y, to[2] = v.z, to[3] = v.w; }

__global__ void __launch_bounds__(THREADS, 6)
convolve(const float* input, const float* kernel, float* output, int input_size, int kernel_size) {
    __shared__ float4 signal[(TILE + MAX_TAPS) / 4], filter[MAX_TAPS / 4];
    int start = blockIdx.x * TILE, taps = (kernel_size + WINDOW - 1) / WINDOW * WINDOW;
    start_copy(signal, input + start, TILE + taps, input_size - start);
    start_copy(filter, kernel, taps, kernel_size);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();

    float4* own = signal + threadIdx.x * (OUTPUTS / 4);
    float window[WINDOW], sums[OUTPUTS] = {};
#pragma unroll
    for (int i = 0; i < OUTPUTS; i += 4) unpack(own[i / 4], window + i);
    for (int quad = 0; quad < taps / 4; quad += WINDOW / 4) {
#pragma unroll
        for (int j = 0; j < WINDOW; j += 4) {
            float weights[4];
            unpack(filter[quad + j / 4], weights);
            unpack(own[quad + (j + OUTPUTS) / 4], window + (j + OUTPUTS) % WINDOW);
#pragma unroll
            for (int k = 0; k < 4; k++)
#pragma unroll
                for (int i = 0; i < OUTPUTS; i++)
                    sums[i] += weights[k] * window[(i + j + k) % WINDOW];
        }
    }
    __syncthreads();

    // Back through shared memory, so that the stores are coalesced.
#pragma unroll
    for (int i = 0; i < OUTPUTS; i += 4)
        own[i / 4] = {sums[i], sums[i + 1], sums[i + 2], sums[i + 3]};
    __syncthreads();
    int count = min(TILE, input_size - kernel_size + 1 - start);
    for (int i = threadIdx.x; i < count; i += THREADS)
        output[start + i] = reinterpret_cast<float*>(signal)[i];
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_size,
                      int kernel_size) {
    int blocks = (input_size - kernel_size) / TILE + 1;
    convolve<<<blocks, THREADS>>>(input, kernel, output, input_size, kernel_size);
}
