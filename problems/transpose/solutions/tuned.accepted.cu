// Moves 64 x 64 tiles through shared memory, with 16-byte loads and stores.
//
// The wider tile reads and writes runs of 256 bytes, which suit DRAM better than runs of 128.
constexpr int TILE = 64;
constexpr int THREADS = 512;
constexpr int ACROSS = TILE / 4;       // the threads that cover a row of the tile
constexpr int DOWN = THREADS / ACROSS; // the rows that the block covers at once

// Four floats from (row, col) on, with zeros outside the matrix. Rows start on a multiple of 16
// bytes only if ALIGNED.
template <bool ALIGNED>
__device__ float4 load4(const float* matrix, int row, int col, int rows, int cols) {
    if (row >= rows || col >= cols) return {};
    const float* p = matrix + row * cols + col;
    if (ALIGNED) return *reinterpret_cast<const float4*>(p);
    return {p[0], col + 1 < cols ? p[1] : 0, col + 2 < cols ? p[2] : 0, col + 3 < cols ? p[3] : 0};
}

template <bool ALIGNED>
__device__ void store4(float* matrix, int row, int col, int rows, int cols, float4 v) {
    if (row >= rows || col >= cols) return;
    float* p = matrix + row * cols + col;
    if (ALIGNED) {
        *reinterpret_cast<float4*>(p) = v;
        return;
    }
    p[0] = v.x;
    if (col + 1 < cols) p[1] = v.y;
    if (col + 2 < cols) p[2] = v.z;
    if (col + 3 < cols) p[3] = v.w;
}

template <bool ALIGNED>
__global__ void __launch_bounds__(THREADS)
flip(const float* __restrict__ input, float* __restrict__ output, int rows, int cols) {
    __shared__ float tile[TILE][TILE + 1]; // the padding spreads a column over the banks
    int x = threadIdx.x % ACROSS * 4, y = threadIdx.x / ACROSS;
    // Blocks that run together write neighbouring tiles: scattered writes cost more than reads.
    int top = blockIdx.x * TILE, left = blockIdx.y * TILE;

    // Ask for everything before using anything, so that the waits overlap.
    float4 v[TILE / DOWN];
#pragma unroll
    for (int j = 0; j < TILE / DOWN; j++)
        v[j] = load4<ALIGNED>(input, top + y + j * DOWN, left + x, rows, cols);
#pragma unroll
    for (int j = 0; j < TILE / DOWN; j++) {
        float* p = &tile[y + j * DOWN][x];
        p[0] = v[j].x, p[1] = v[j].y, p[2] = v[j].z, p[3] = v[j].w;
    }
    __syncthreads();
#pragma unroll
    for (int j = 0; j < TILE / DOWN; j++) {
        int c = y + j * DOWN;
        float4 column = {tile[x][c], tile[x + 1][c], tile[x + 2][c], tile[x + 3][c]};
        store4<ALIGNED>(output, left + c, top + x, cols, rows, column);
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    dim3 grid((rows + TILE - 1) / TILE, (cols + TILE - 1) / TILE);
    auto kernel = rows % 4 == 0 && cols % 4 == 0 ? flip<true> : flip<false>;
    kernel<<<grid, THREADS>>>(input, output, rows, cols);
}
