// A block copies its records to shared memory as they lie, and picks the fields out from there.
//
// Both sides of global memory are then coalesced. The stride of 7 falls on shared memory, where it
// costs nothing: 7 and 32 have no common factor, so a warp's reads land in 32 different banks.
constexpr int THREADS = 128;
constexpr int FIELDS = 7;
constexpr int TILE = 4 * THREADS; // records, so that each thread loads FIELDS float4s

__global__ void __launch_bounds__(THREADS)
split(const float* __restrict__ particles, float* __restrict__ position,
      float* __restrict__ velocity, float* __restrict__ charge, int N) {
    __shared__ __align__(16) float tile[TILE * FIELDS];
    int t = threadIdx.x, first = blockIdx.x * TILE, count = min(TILE, N - first);
    const float* records = particles + first * FIELDS;
    if (count == TILE) {
#pragma unroll
        for (int j = 0; j < FIELDS; j++) {
            int i = j * THREADS + t;
            reinterpret_cast<float4*>(tile)[i] = reinterpret_cast<const float4*>(records)[i];
        }
    } else {
        for (int i = t; i < count * FIELDS; i += THREADS) tile[i] = records[i];
    }
    __syncthreads();

    for (int i = t; i < count; i += THREADS) {
        const float* record = tile + i * FIELDS;
#pragma unroll
        for (int axis = 0; axis < 3; axis++) {
            position[axis * N + first + i] = record[axis];
            velocity[axis * N + first + i] = record[3 + axis];
        }
        charge[first + i] = record[6];
    }
}

extern "C" void solve(const float* particles, float* position, float* velocity, float* charge,
                      int N) {
    split<<<(N - 1) / TILE + 1, THREADS>>>(particles, position, velocity, charge, N);
}
