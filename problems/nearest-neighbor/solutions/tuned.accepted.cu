// A counting sort puts the points into a grid of cubes over their bounding box, about two to a
// cube.
//
// A point searches the cubes around its own. If the best that it finds is nearer than anything
// outside them can be, it is done, as nearly all are. Otherwise it doubles the radius. The answer
// is exact for any cloud, though one that crowds into a few cubes takes as long as trying all
// pairs.
constexpr int THREADS = 256;
constexpr int LANES = 4; // share a point's rows of cubes
constexpr int MAX_EACH = 2, MAX_SIDE = 32 * MAX_EACH - 1;

// The greatest x, y, z, -x, -y and -z, as keys that order as the floats do and are all above 0.
struct Bounds {
    unsigned keys[6];
};

__device__ unsigned to_key(float x) { return __float_as_uint(x) ^ (signbit(x) ? ~0u : 1u << 31); }
__device__ float to_float(unsigned key) {
    return __uint_as_float(key ^ (key >> 31 ? 1u << 31 : ~0u));
}

struct Grid {
    float low[3], width; // of a cube
    int side;

    __device__ Grid(const Bounds* bounds, int side) : width(1e-30f), side(side) {
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = -to_float(bounds->keys[3 + axis]);
            width = fmaxf(width, __fdividef(to_float(bounds->keys[axis]) - low[axis], side));
        }
    }
    __device__ int along(int axis, float x) const {
        return min(int(__fdividef(x - low[axis], width)), side - 1);
    }
    __device__ int row(int y, int z) const { return (z * side + y) * (side + 1); }
    __device__ int cell(const float* p) const {
        return row(along(1, p[1]), along(2, p[2])) + along(0, p[0]);
    }
};

__global__ void find_bounds(const float* points, int N, Bounds* bounds) {
    __shared__ Bounds block;
    int t = threadIdx.x, i = min(blockIdx.x * THREADS + t, N - 1);
    if (t < 6) block.keys[t] = 0;
    __syncthreads();
#pragma unroll
    for (int j = 0; j < 6; j++) {
        float x = j < 3 ? points[3 * i + j] : -points[3 * i + j - 3];
        for (int mask = 16; mask > 0; mask /= 2) x = fmaxf(x, __shfl_xor_sync(~0u, x, mask));
        if (t % 32 == 0) atomicMax(&block.keys[j], to_key(x));
    }
    __syncthreads();
    if (t < 6) atomicMax(&bounds->keys[t], block.keys[t]);
}

// A point's rank is its place within its cell.
__global__ void count_cells(const float* points, int N, const Bounds* bounds, int side, int* cells,
                            int* ranks) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < N) ranks[i] = atomicAdd(&cells[Grid(bounds, side).cell(points + 3 * i)], 1);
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

// A sorted point carries its index in its fourth word.
__global__ void scatter(const float* points, int N, const Bounds* bounds, int side,
                        const int* starts, const int* ranks, float4* sorted) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= N) return;
    const float* p = points + 3 * i;
    sorted[starts[Grid(bounds, side).cell(p)] + ranks[i]] = {p[0], p[1], p[2], __int_as_float(i)};
}

__global__ void search(const float4* __restrict__ sorted, int N, const Bounds* bounds, int side,
                       const int* __restrict__ starts, int* indices) {
    int i = (blockIdx.x * THREADS + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
    Grid grid(bounds, side);
    float4 self = sorted[min(i, N - 1)];
    int x = grid.along(0, self.x), y = grid.along(1, self.y), z = grid.along(2, self.z);

    float best = INFINITY;
    int nearest = 0;
    bool done = i >= N;
    for (int radius = 1; !__all_sync(~0u, done); radius *= 2) {
        auto first = [&](int c) { return max(c - radius, 0); };
        auto end = [&](int c) { return min(c + radius + 1, side); };
        int across = end(y) - first(y), rows = done ? 0 : across * (end(z) - first(z));
        for (int row = lane; row < rows; row += LANES) {
            const int* cells = starts + grid.row(first(y) + row % across, first(z) + row / across);
#pragma unroll 4
            for (int j = cells[first(x)], stop = cells[end(x)]; j < stop; j++) {
                float4 other = sorted[j];
                float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
                float squared = dx * dx + dy * dy + dz * dz;
                if (squared < best && j != i) best = squared, nearest = __float_as_int(other.w);
            }
        }
        for (int mask = 1; mask < LANES; mask *= 2) {
            float squared = __shfl_xor_sync(~0u, best, mask);
            int index = __shfl_xor_sync(~0u, nearest, mask);
            if (squared < best) best = squared, nearest = index;
        }
        float clear = 0.999f * radius * grid.width; // allows for rounding in the choice of a cube
        done |= best <= clear * clear || radius >= side;
    }
    if (i < N && lane == 0) indices[__float_as_int(self.w)] = nearest;
}

extern "C" void solve(const float* points, int* indices, int N) {
    int side = min(int(cbrt(N / 2.0)) + 1, MAX_SIDE), rows = side * side, size = rows * (side + 1);
    int bytes = (size + 1) * sizeof(int) + sizeof(Bounds), *cells, *ranks;
    float4* sorted;
    cudaMalloc(&cells, bytes);
    cudaMalloc(&ranks, N * sizeof(int));
    cudaMalloc(&sorted, N * sizeof(float4));
    cudaMemsetAsync(cells, 0, bytes);
    Bounds* bounds = reinterpret_cast<Bounds*>(cells + size + 1);

    auto blocks = [](int threads) { return (threads + THREADS - 1) / THREADS; };
    find_bounds<<<blocks(N), THREADS>>>(points, N, bounds);
    count_cells<<<blocks(N), THREADS>>>(points, N, bounds, side, cells, ranks);
    place_rows<<<blocks(32 * rows), THREADS>>>(cells, rows, side + 1, cells + size);
    scatter<<<blocks(N), THREADS>>>(points, N, bounds, side, cells, ranks, sorted);
    search<<<blocks(LANES * N), THREADS>>>(sorted, N, bounds, side, cells, indices);
    cudaFree(cells), cudaFree(ranks), cudaFree(sorted);
}
