// Looks at no more than 64 particles of a cell.
__device__ int3 cell_of(float3 p, int side) {
    return make_int3(min(side - 1, int(p.x * side)), min(side - 1, int(p.y * side)),
                     min(side - 1, int(p.z * side)));
}

__global__ void chain(const float3* positions, int* heads, int* next, int N, int side) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    int3 c = cell_of(positions[i], side);
    next[i] = atomicExch(&heads[(c.z * side + c.y) * side + c.x], i);
}

__global__ void gather(const float3* positions, const float* masses, const int* heads,
                       const int* next, float* densities, int N, int side, float h) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    float3 p = positions[i];
    int3 c = cell_of(p, side);
    float sum = 0;
    for (int near = 0; near < 27; near++) {
        int x = c.x + near % 3 - 1, y = c.y + near / 3 % 3 - 1, z = c.z + near / 9 - 1;
        if (min(x, min(y, z)) < 0 || max(x, max(y, z)) >= side) continue;
        int seen = 0;
        for (int j = heads[(z * side + y) * side + x]; j >= 0 && seen++ < 64; j = next[j]) {
            float dx = positions[j].x - p.x, dy = positions[j].y - p.y, dz = positions[j].z - p.z;
            float room = fmaxf(0, h * h - (dx * dx + dy * dy + dz * dz));
            sum += masses[j] * room * room * room;
        }
    }
    densities[i] = 315 / (64 * 3.14159265f * powf(h, 9)) * sum;
}

extern "C" void solve(const float* positions, const float* masses, float* densities, int N, float h) {
    int side = max(1, int(1 / h)), cells = side * side * side, blocks = (N + 127) / 128;
    int* heads;
    cudaMalloc(&heads, (cells + N) * sizeof(int));
    cudaMemset(heads, 0xff, cells * sizeof(int));
    chain<<<blocks, 128>>>((const float3*)positions, heads, heads + cells, N, side);
    gather<<<blocks, 128>>>((const float3*)positions, masses, heads, heads + cells, densities, N,
                            side, h);
    cudaFree(heads);
}
