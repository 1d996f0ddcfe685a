// A counting sort puts the agents into square cells as wide as their reach. An agent's neighbours
// are then in three stretches of the sorted array, one for each row of cells around it.
//
// Several lanes share each agent, so that the crowded places do not hold up the end of the kernel.
constexpr int THREADS = 256;
constexpr int LANES = 8;
constexpr float REACH = 5, CELL = 1.001f * REACH; // rounding cannot put neighbours two cells apart
constexpr int MAX_SIDE = 416; // cells: enough for the whole field, and an empty border
constexpr int MAX_EACH = MAX_SIDE / 32;

// An agent beyond the grid joins the nearest cell, which keeps neighbours in adjacent cells.
__device__ int cell_of(float4 agent, int side) {
    auto along = [=](float x) { return min(max(int(x * (1 / CELL) + side / 2), 1), side - 3); };
    return along(agent.y) * side + along(agent.x);
}

// An agent's rank is its place within its cell.
__global__ void count_cells(const float4* agents, int N, int side, int* cells, int* ranks) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < N) ranks[i] = atomicAdd(&cells[cell_of(agents[i], side)], 1);
}

// Turns counts into starts. Only the cells of a row need be in order, so a warp scans each row, and
// takes room for it with one atomic. A row's last cell is empty, and so starts where the row ends.
__global__ void place_rows(int* cells, int rows, int pitch, int* used) {
    int row = (blockIdx.x * THREADS + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= rows) return;
    int each = (pitch + 31) / 32, first = lane * each, counts[MAX_EACH], own = 0;
    cells += row * pitch + first;
#pragma unroll
    for (int j = 0; j < MAX_EACH; j++)
        own += counts[j] = j < each && first + j < pitch ? cells[j] : 0;
    int through = own;
    for (int offset = 1; offset < 32; offset *= 2) {
        int below = __shfl_up_sync(~0u, through, offset);
        if (lane >= offset) through += below;
    }
    int start = through - own + __shfl_sync(~0u, lane == 31 ? atomicAdd(used, through) : 0, 31);
#pragma unroll
    for (int j = 0; j < MAX_EACH; start += counts[j++])
        if (j < each && first + j < pitch) cells[j] = start;
}

__global__ void scatter(const float4* agents, int N, int side, const int* starts, const int* ranks,
                        float4* sorted, int* origins) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= N) return;
    float4 agent = agents[i];
    int place = starts[cell_of(agent, side)] + ranks[i];
    sorted[place] = agent, origins[place] = i;
}

// Agents go in sorted order, so those of a warp read the same few stretches.
__global__ void steer(const float4* __restrict__ sorted, const int* __restrict__ origins,
                      const int* __restrict__ starts, int N, int side, float4* next) {
    int i = (blockIdx.x * THREADS + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
    float4 self = sorted[min(i, N - 1)];
    int origin = origins[min(i, N - 1)], cell = cell_of(self, side), from[3], to[3];
    for (int row = 0; row < 3; row++) {
        const int* middle = starts + cell + (row - 1) * side;
        from[row] = middle[-1], to[row] = middle[2];
    }

    float vx = 0, vy = 0, count = 0;
#pragma unroll
    for (int row = 0; row < 3; row++) {
#pragma unroll 4
        for (int j = from[row] + lane; j < to[row]; j += LANES) {
            float4 other = sorted[j];
            float dx = other.x - self.x, dy = other.y - self.y;
            float weight = dx * dx + dy * dy < REACH * REACH && j != i;
            vx += weight * other.z, vy += weight * other.w, count += weight;
        }
    }
    for (int mask = 1; mask < LANES; mask *= 2) {
        vx += __shfl_xor_sync(~0u, vx, mask), vy += __shfl_xor_sync(~0u, vy, mask);
        count += __shfl_xor_sync(~0u, count, mask);
    }
    if (i >= N || lane > 0) return;
    if (count > 0) self.z += 0.05f * (vx / count - self.z), self.w += 0.05f * (vy / count - self.w);
    next[origin] = {self.x + self.z, self.y + self.w, self.z, self.w};
}

extern "C" void solve(const float* agents, float* agents_next, int N) {
    auto input = reinterpret_cast<const float4*>(agents);
    int side = min(int(sqrt(N)) + 4, MAX_SIDE); // a small flock need not clear a large grid
    int *cells, *ranks, *origins;
    float4* sorted;
    cudaMalloc(&cells, (side * side + 1) * sizeof(int));
    cudaMalloc(&ranks, N * sizeof(int));
    cudaMalloc(&origins, N * sizeof(int));
    cudaMalloc(&sorted, N * sizeof(float4));
    cudaMemsetAsync(cells, 0, (side * side + 1) * sizeof(int));

    auto blocks = [](int threads) { return (threads + THREADS - 1) / THREADS; };
    count_cells<<<blocks(N), THREADS>>>(input, N, side, cells, ranks);
    place_rows<<<blocks(32 * side), THREADS>>>(cells, side, side, cells + side * side);
    scatter<<<blocks(N), THREADS>>>(input, N, side, cells, ranks, sorted, origins);
    steer<<<blocks(LANES * N), THREADS>>>(sorted, origins, cells, N, side,
                                          reinterpret_cast<float4*>(agents_next));
    cudaFree(cells), cudaFree(ranks), cudaFree(origins), cudaFree(sorted);
}
