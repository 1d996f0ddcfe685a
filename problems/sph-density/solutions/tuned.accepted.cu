// A counting sort puts the particles into cells, so that the neighbours of each are in nine
// stretches of one array, a stretch for each row of cells around it.
//
// Threads take particles in sorted order, so a warp's loads fall on the same few lines. Cells are
// short along a row, which lets each stretch end close to where the ball of radius h does.
constexpr int THREADS = 128;
constexpr int MAX_SIDE = 63, FINE = 4; // a row has FINE times as many cells as a column
constexpr int MAX_EACH = FINE * MAX_SIDE / 32 + 1;

// Rows are at least h wide and high.
struct Grid {
    int side;
    __host__ __device__ int pitch() const { return FINE * side + 1; }
    __device__ int row(float y) const { return min(int(y * side), side - 1); }
    __device__ int column(float x) const {
        return min(max(int(x * (FINE * side)), 0), pitch() - 2);
    }
    __device__ int cell(const float* p) const {
        return (row(p[2]) * side + row(p[1])) * pitch() + column(p[0]);
    }
};

// A particle's rank is its place within its cell.
__global__ void count_cells(const float* positions, int N, Grid grid, int* cells, int* ranks) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < N) ranks[i] = atomicAdd(&cells[grid.cell(positions + 3 * i)], 1);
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

__global__ void scatter(const float* positions, const float* masses, int N, Grid grid,
                        const int* starts, const int* ranks, float4* sorted, int* origins) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= N) return;
    const float* p = positions + 3 * i;
    int place = starts[grid.cell(p)] + ranks[i];
    sorted[place] = {p[0], p[1], p[2], masses[i]}, origins[place] = i;
}

__global__ void __launch_bounds__(THREADS)
add_up(const float4* __restrict__ sorted, const int* __restrict__ origins,
       const int* __restrict__ starts, int N, Grid grid, float h, float scale, float* densities) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= N) return;
    float4 self = sorted[i];
    int y = grid.row(self.y), z = grid.row(self.z);
    int left = grid.column(self.x - h), right = grid.column(self.x + h) + 1;

    float total = 0;
    for (int layer = max(z - 1, 0); layer <= min(z + 1, grid.side - 1); layer++) {
        for (int row = max(y - 1, 0); row <= min(y + 1, grid.side - 1); row++) {
            const int* cells = starts + (layer * grid.side + row) * grid.pitch();
            float sum = 0;
#pragma unroll 4
            for (int j = cells[left], end = cells[right]; j < end; j++) {
                float4 other = sorted[j];
                float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
                float room = fmaxf(0, h * h - dx * dx - dy * dy - dz * dz);
                sum += (other.w * room) * (room * room);
            }
            total += sum;
        }
    }
    densities[origins[i]] = scale * total;
}

extern "C" void solve(const float* positions, const float* masses, float* densities, int N,
                      float h) {
    Grid grid = {min(max(int(1 / h), 1), MAX_SIDE)};
    int rows = grid.side * grid.side, size = rows * grid.pitch(), *cells, *ranks, *origins;
    float4* sorted;
    cudaMalloc(&cells, (size + 1) * sizeof(int));
    cudaMalloc(&ranks, N * sizeof(int));
    cudaMalloc(&origins, N * sizeof(int));
    cudaMalloc(&sorted, N * sizeof(float4));
    cudaMemsetAsync(cells, 0, (size + 1) * sizeof(int));

    auto blocks = [](int threads) { return (threads + THREADS - 1) / THREADS; };
    float scale = 315 / (64 * M_PI * pow(double(h), 9));
    count_cells<<<blocks(N), THREADS>>>(positions, N, grid, cells, ranks);
    place_rows<<<blocks(32 * rows), THREADS>>>(cells, rows, grid.pitch(), cells + size);
    scatter<<<blocks(N), THREADS>>>(positions, masses, N, grid, cells, ranks, sorted, origins);
    add_up<<<blocks(N), THREADS>>>(sorted, origins, cells, N, grid, h, scale, densities);
    cudaFree(cells), cudaFree(ranks), cudaFree(origins), cudaFree(sorted);
}
