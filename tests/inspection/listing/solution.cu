__device__ __noinline__ float far(float x) { return x * 3; }

__device__ float near(float x) {
    return x / __shfl_down_sync(~0u, x, 1);
}

namespace {
template <int N> __global__ void pick(float* a, int n) {
    __shared__ float tile[64];
    float held[N];
    for (int i = 0; i < N; i++) held[(i + n) % N] = a[i];
    tile[n] = near(held[threadIdx.x]);
    __syncthreads();
    a[threadIdx.x] = far(tile[1]);
}
}

__global__ void clear(float* a) { *a = 0; }

void solve(float* a) { pick<4><<<1, 1>>>(a, 1); }
