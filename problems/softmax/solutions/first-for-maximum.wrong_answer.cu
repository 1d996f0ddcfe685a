// Subtracts the first score in place of the greatest.
#include <math.h>

constexpr int THREADS = 256;

template <bool MAXIMUM> __device__ float combine_block(float value) {
    __shared__ float partial[THREADS];
    int t = threadIdx.x;
    partial[t] = value;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            partial[t] = MAXIMUM ? fmaxf(partial[t], partial[t + half]) : partial[t] + partial[t + half];
    }
    return t == 0 ? partial[0] : 0;
}

__global__ void find_maxima(const float* x, float* maxima, int n) {
    float top = -INFINITY;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) top = x[0];
    top = combine_block<true>(top);
    if (threadIdx.x == 0) maxima[blockIdx.x] = top;
}

__global__ void add_exponentials(const float* x, const float* top, float* total, int n) {
    float sum = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) sum += expf(x[i] - *top);
    sum = combine_block<false>(sum);
    if (threadIdx.x == 0) atomicAdd(total, sum);
}

__global__ void divide(const float* x, const float* top, const float* total, float* y, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) y[i] = expf(x[i] - *top) / *total;
}

extern "C" void solve(const float* input, float* output, int N) {
    int blocks = min(1024, N / (8 * THREADS) + 1);
    float* maxima;
    cudaMalloc(&maxima, (blocks + 2) * sizeof(float));
    float *top = maxima + blocks, *total = top + 1;
    cudaMemset(total, 0, sizeof(float));
    find_maxima<<<blocks, THREADS>>>(input, maxima, N);
    find_maxima<<<1, THREADS>>>(maxima, top, blocks);
    add_exponentials<<<blocks, THREADS>>>(input, top, total, N);
    divide<<<(N + THREADS - 1) / THREADS, THREADS>>>(input, top, total, output, N);
    cudaFree(maxima);
}
