// A tile turns round in shared memory, so that a warp both reads and writes along a row.
constexpr int TILE = 32;

__global__ void flip(const float* input, float* output, int rows, int cols) {
    __shared__ float tile[TILE][TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int x = threadIdx.x, y = threadIdx.y;
    if (top + y < rows && left + x < cols) tile[y][x] = input[(top + y) * cols + left + x];
    __syncthreads();
    if (left + y < cols && top + x < rows) output[(left + y) * rows + top + x] = tile[x][y];
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    flip<<<grid, dim3(TILE, TILE)>>>(input, output, rows, cols);
}
