// Each block loads 32 KB of both arrays at once, and adds up the squared errors in registers.
//
// Each block divides its own sum by N, so no second launch is needed to finish the mean.
constexpr int THREADS = 512;
constexpr int LOADS = 4; // from each array
constexpr int TILE = 4 * LOADS * THREADS;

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

// The ith float4 of an array that has `count` of them, or zeros past its end. __ldcs marks it as
// the first to leave the cache, since it is read only once.
__device__ float4 quad(const float* __restrict__ array, int i, int count) {
    return i < count ? __ldcs(reinterpret_cast<const float4*>(array) + i) : float4{};
}

__device__ float square(float x) { return x * x; }

__global__ void __launch_bounds__(THREADS, 2)
mean_square(const float* __restrict__ A, const float* __restrict__ B, float* mse, int N) {
    int t = threadIdx.x, count = N / 4, first = blockIdx.x * LOADS * THREADS + t;
    // Ask for everything before using anything, so that the waits overlap.
    float4 a[LOADS], b[LOADS];
#pragma unroll
    for (int j = 0; j < LOADS; j++) {
        a[j] = quad(A, first + j * THREADS, count);
        b[j] = quad(B, first + j * THREADS, count);
    }
    float sum = 0;
#pragma unroll
    for (int j = 0; j < LOADS; j++)
        sum += square(a[j].x - b[j].x) + square(a[j].y - b[j].y) + square(a[j].z - b[j].z) +
               square(a[j].w - b[j].w);
    if (blockIdx.x == 0 && t < N % 4) sum += square(A[4 * count + t] - B[4 * count + t]);
    sum = block_sum(sum);
    if (t == 0) atomicAdd(mse, sum / N);
}

extern "C" void solve(const float* predictions, const float* targets, float* mse, int N) {
    mean_square<<<(N + TILE - 1) / TILE, THREADS>>>(predictions, targets, mse, N);
}
