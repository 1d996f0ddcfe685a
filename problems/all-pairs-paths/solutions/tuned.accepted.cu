// Blocked Floyd-Warshall. A round allows 64 more stops at once, those of one diagonal tile:
//
//   1. that tile is closed, by 64 steps of Floyd-Warshall in one block's registers;
//   2. the tiles in its row and column are multiplied by it;
//   3. every other tile takes the product of the two in its own row and column.
//
// Here a product has min in place of + and + in place of *, and is tiled like any other. The next
// round's step 1 is done by the block that holds that tile in step 3, which saves a launch.
constexpr int TILE = 64, OWN = 4; // a thread holds OWN x OWN distances
constexpr int ACROSS = TILE / OWN, THREADS = ACROSS * ACROSS;

struct __align__(16) Four {
    float at[OWN];
};
using Patch = Four[OWN];

// Vertices past the end have no edges.
__device__ void load(Patch& patch, const float* d, int N, int tile_row, int tile_col) {
    int col = tile_col * TILE + threadIdx.x % ACROSS * OWN;
#pragma unroll
    for (int i = 0; i < OWN; i++) {
        int row = tile_row * TILE + threadIdx.x / ACROSS * OWN + i;
        if (N % TILE == 0) patch[i] = *reinterpret_cast<const Four*>(d + row * N + col);
        else
            for (int j = 0; j < OWN; j++)
                patch[i].at[j] = row < N && col + j < N ? d[row * N + col + j] : INFINITY;
    }
}

__device__ void store(const Patch& patch, float* d, int N, int tile_row, int tile_col) {
    int col = tile_col * TILE + threadIdx.x % ACROSS * OWN;
#pragma unroll
    for (int i = 0; i < OWN; i++) {
        int row = tile_row * TILE + threadIdx.x / ACROSS * OWN + i;
        if (N % TILE == 0) *reinterpret_cast<Four*>(d + row * N + col) = patch[i];
        else
            for (int j = 0; j < OWN; j++)
                if (row < N && col + j < N) d[row * N + col + j] = patch[i].at[j];
    }
}

__device__ void relax(Four& row, float to_stop, Four from_stop) {
    for (int j = 0; j < OWN; j++) row.at[j] = fminf(row.at[j], to_stop + from_stop.at[j]);
}

// Each step shares only row k and column k. Two sets of them take turns, so one barrier will do.
__device__ void close_tile(Patch& patch) {
    __shared__ Four rows[2][ACROSS], cols[2][ACROSS];
    int x = threadIdx.x % ACROSS, y = threadIdx.x / ACROSS;
    for (int owner = 0; owner < ACROSS; owner++) {
#pragma unroll
        for (int k = 0; k < OWN; k++) {
            if (y == owner) rows[k % 2][x] = patch[k];
            if (x == owner)
                cols[k % 2][y] = {patch[0].at[k], patch[1].at[k], patch[2].at[k], patch[3].at[k]};
            __syncthreads();
            Four to_stop = cols[k % 2][y], from_stop = rows[k % 2][x];
#pragma unroll
            for (int i = 0; i < OWN; i++) relax(patch[i], to_stop.at[i], from_stop);
        }
    }
}

// Shortens tile (row, col) by the paths through a stop in tile `round`.
__device__ void multiply(Patch& patch, const float* d, int N, int row, int col, int round) {
    __shared__ Four left[TILE][ACROSS], right[TILE][ACROSS];
    int x = threadIdx.x % ACROSS, y = threadIdx.x / ACROSS;
    Patch a, b;
    load(a, d, N, row, round), load(b, d, N, round, col), load(patch, d, N, row, col);
    for (int i = 0; i < OWN; i++) left[OWN * y + i][x] = a[i], right[OWN * y + i][x] = b[i];
    __syncthreads();
#pragma unroll 4
    for (int quad = 0; quad < ACROSS; quad++) {
        for (int i = 0; i < OWN; i++)
            a[i] = left[OWN * y + i][quad], b[i] = right[OWN * quad + i][x];
#pragma unroll
        for (int k = 0; k < OWN; k++)
#pragma unroll
            for (int i = 0; i < OWN; i++) relax(patch[i], a[i].at[k], b[k]);
    }
}

__global__ void __launch_bounds__(THREADS) begin(const float* dist, float* d, int N) {
    Patch patch;
    load(patch, dist, N, blockIdx.y, blockIdx.x);
    if (blockIdx.x == 0 && blockIdx.y == 0) close_tile(patch);
    store(patch, d, N, blockIdx.y, blockIdx.x);
}

// Blocks count from the tile after the round's own, around a circle.
__device__ int after(int round, int block) { return (round + 1 + block) % (gridDim.x + 1); }

__global__ void __launch_bounds__(THREADS) update_cross(float* d, int N, int round) {
    int other = after(round, blockIdx.x);
    int row = blockIdx.y ? other : round, col = blockIdx.y ? round : other;
    Patch patch;
    multiply(patch, d, N, row, col, round);
    store(patch, d, N, row, col);
}

__global__ void __launch_bounds__(THREADS) update_rest(float* d, int N, int round) {
    int row = after(round, blockIdx.y), col = after(round, blockIdx.x);
    Patch patch;
    multiply(patch, d, N, row, col, round);
    if (row == round + 1 && col == round + 1) close_tile(patch);
    store(patch, d, N, row, col);
}

extern "C" void solve(const float* dist, float* output, int N) {
    int tiles = (N + TILE - 1) / TILE;
    begin<<<dim3(tiles, tiles), THREADS>>>(dist, output, N);
    for (int round = 0; tiles > 1 && round < tiles; round++) {
        update_cross<<<dim3(tiles - 1, 2), THREADS>>>(output, N, round);
        update_rest<<<dim3(tiles - 1, tiles - 1), THREADS>>>(output, N, round);
    }
}
