// Each thread moves several elements, which keeps more loads in flight with fewer threads.
constexpr int TILE = 32;
constexpr int BLOCK_ROWS = 4;

__global__ void flip(const float* input, float* output, int rows, int cols) {
    __shared__ float tile[TILE][TILE + 1];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int x = threadIdx.x;
#pragma unroll
    for (int j = 0; j < TILE; j += BLOCK_ROWS) {
        int y = threadIdx.y + j;
        if (top + y < rows && left + x < cols) tile[y][x] = input[(top + y) * cols + left + x];
    }
    __syncthreads();
#pragma unroll
    for (int j = 0; j < TILE; j += BLOCK_ROWS) {
        int y = threadIdx.y + j;
        if (left + y < cols && top + x < rows) output[(left + y) * rows + top + x] = tile[x][y];
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    flip<<<grid, dim3(TILE, BLOCK_ROWS)>>>(input, output, rows, cols);
}
