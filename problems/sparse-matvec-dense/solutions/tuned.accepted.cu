// A block takes one row, and reads it 16 bytes at a time, with several loads in flight.
//
// A zero is known only once it has been read, and by then it has cost all that it will. So this is
// a dense product. Every block reads all of x, but from the cache.
constexpr int THREADS = 256;
constexpr int LOADS = 2;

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

__device__ float dot(float a, float b) { return a * b; }
__device__ float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

// A row is `count` items of type T.
template <class T>
__global__ void __launch_bounds__(THREADS)
multiply(const T* __restrict__ A, const T* __restrict__ x, float* y, int count) {
    const T* row = A + blockIdx.x * count;
    float sum = 0;
    for (int i = threadIdx.x; i < count; i += LOADS * THREADS) {
        // Ask for everything before using anything, so that the waits overlap. __ldcs marks the
        // row as the first to leave the cache, which saves it for x.
        T a[LOADS];
#pragma unroll
        for (int j = 0; j < LOADS; j++)
            a[j] = i + j * THREADS < count ? __ldcs(row + i + j * THREADS) : T{};
#pragma unroll
        for (int j = 0; j < LOADS; j++) sum += dot(a[j], x[min(i + j * THREADS, count - 1)]);
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) y[blockIdx.x] = sum;
}

extern "C" void solve(const float* A, const float* x, float* y, int M, int N, int nnz) {
    auto quads = [](const float* array) { return reinterpret_cast<const float4*>(array); };
    // Every row starts on a multiple of 16 bytes only if N is a multiple of 4.
    if (N % 4 == 0) multiply<<<M, THREADS>>>(quads(A), quads(x), y, N / 4);
    else multiply<<<M, THREADS>>>(A, x, y, N);
}
