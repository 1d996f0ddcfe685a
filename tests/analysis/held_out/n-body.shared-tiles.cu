// Tiles of bodies in shared memory, and one reciprocal square root for each pair.
constexpr int THREADS = 128;

__global__ void pull(const float4* bodies, float3* accelerations, int N, float softening) {
    __shared__ float4 tile[THREADS];
    int i = blockIdx.x * THREADS + threadIdx.x;
    float4 self = bodies[min(i, N - 1)];
    float3 total = {};
    for (int first = 0; first < N; first += THREADS) {
        tile[threadIdx.x] = first + threadIdx.x < N ? bodies[first + threadIdx.x] : float4{};
        __syncthreads();
        float3 sum = {};
#pragma unroll 8
        for (int j = 0; j < THREADS; j++) {
            float4 other = tile[j];
            float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
            float square = dx * dx + dy * dy + dz * dz + softening * softening;
            float inverse = rsqrtf(square), scale = other.w * inverse * inverse * inverse;
            sum = {sum.x + scale * dx, sum.y + scale * dy, sum.z + scale * dz};
        }
        total = {total.x + sum.x, total.y + sum.y, total.z + sum.z};
        __syncthreads();
    }
    if (i < N) accelerations[i] = total;
}

extern "C" void solve(const float* bodies, float* accelerations, int N, float softening) {
    pull<<<(N + THREADS - 1) / THREADS, THREADS>>>((const float4*)bodies, (float3*)accelerations, N, softening);
}
