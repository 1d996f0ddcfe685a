// A block takes a tile through several steps in registers, so the plate crosses the bus less often.
//
// A tile's edge is wrong after one step, and the damage spreads by one cell in each, so a tile has
// a halo that is thrown away. An insulated edge acts as a mirror: no heat flows between a cell and
// its image. So the halo beyond the plate is loaded mirrored, and the steps have no special cases.
constexpr int WARPS = 8;
constexpr int ROWS = 17; // a thread has four columns in each of these
constexpr int HALO = 8;  // the steps in one launch: a multiple of 4, to keep loads aligned
constexpr int TILE_ROWS = WARPS * ROWS - 2 * HALO, TILE_COLS = 4 * 32 - 2 * HALO;
constexpr int BLOCKS_PER_SM = 2;

// The place from 0 to n - 1 whose image is at i. A small plate is reflected many times.
__device__ int mirror(int i, int n) {
    while (i < 0 || i >= n) i = i < 0 ? -1 - i : 2 * n - 1 - i;
    return i;
}

// One step for four cells of a row. The whole warp must call this.
__device__ float4 next(float4 above, float4 u, float4 below, float alpha) {
    float before = __shfl_up_sync(~0u, u.w, 1), after = __shfl_down_sync(~0u, u.x, 1);
    auto cell = [=](float own, float left, float right, float up, float down) {
        return fmaf(alpha, fmaf(-4, own, (left + right) + (up + down)), own);
    };
    return {cell(u.x, before, u.y, above.x, below.x), cell(u.y, u.x, u.z, above.y, below.y),
            cell(u.z, u.y, u.w, above.z, below.z), cell(u.w, u.z, after, above.w, below.w)};
}

// Rows start on a multiple of 16 bytes only if ALIGNED.
template <bool ALIGNED>
__global__ void __launch_bounds__(32 * WARPS, BLOCKS_PER_SM)
advance(const float* __restrict__ from, float* __restrict__ to, int rows, int cols, float alpha,
        int steps) {
    int lane = threadIdx.x, warp = threadIdx.y;
    int x = 4 * lane - HALO, y = warp * ROWS - HALO; // within the tile
    int col = blockIdx.x * TILE_COLS + x, top = blockIdx.y * TILE_ROWS + y;

    int4 c = {mirror(col, cols), mirror(col + 1, cols), mirror(col + 2, cols),
              mirror(col + 3, cols)};
    int my_row = mirror(top + lane, rows); // each lane finds one row for the whole warp
    float4 u[ROWS];
#pragma unroll
    for (int j = 0; j < ROWS; j++) {
        const float* row = from + __shfl_sync(~0u, my_row, j) * cols;
        u[j] = ALIGNED ? *reinterpret_cast<const float4*>(row + min(c.x, c.w))
                       : float4{row[c.x], row[c.y], row[c.z], row[c.w]};
    }
    if (ALIGNED && c.x > c.w)
        for (float4& v : u) v = {v.w, v.z, v.y, v.x};

    // Warps trade their first and last rows. With two sets, one barrier is enough.
    __shared__ float4 firsts[2][WARPS][32], lasts[2][WARPS][32];
#pragma unroll 2
    for (int step = 0; step < steps; step++) {
        firsts[step % 2][warp][lane] = u[0];
        lasts[step % 2][warp][lane] = u[ROWS - 1];
        __syncthreads();
        float4 above = lasts[step % 2][max(warp - 1, 0)][lane];
        float4 beyond = firsts[step % 2][min(warp + 1, WARPS - 1)][lane];
#pragma unroll
        for (int j = 0; j < ROWS; j++) {
            float4 old = u[j];
            u[j] = next(above, old, j + 1 < ROWS ? u[j + 1] : beyond, alpha);
            above = old;
        }
    }

    if (x < 0 || x >= TILE_COLS || col >= cols) return;
#pragma unroll
    for (int j = 0; j < ROWS; j++) {
        if (y + j < 0 || y + j >= TILE_ROWS || top + j >= rows) continue;
        float* p = to + (top + j) * cols + col;
        if (ALIGNED) {
            *reinterpret_cast<float4*>(p) = u[j];
        } else {
            p[0] = u[j].x;
            if (col + 1 < cols) p[1] = u[j].y;
            if (col + 2 < cols) p[2] = u[j].z;
            if (col + 3 < cols) p[3] = u[j].w;
        }
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols, float alpha,
                      int steps) {
    float* scratch;
    cudaMalloc(&scratch, rows * cols * sizeof(float));
    auto kernel = cols % 4 == 0 ? advance<true> : advance<false>;
    dim3 tiles((cols - 1) / TILE_COLS + 1, (rows - 1) / TILE_ROWS + 1);
    const float* from = input;
    for (int left = steps; left > 0; left -= HALO) {
        int later_launches = (left - 1) / HALO;
        float* to = later_launches % 2 == 0 ? output : scratch;
        kernel<<<tiles, dim3(32, WARPS)>>>(from, to, rows, cols, alpha, min(HALO, left));
        from = to;
    }
    cudaFree(scratch);
}
