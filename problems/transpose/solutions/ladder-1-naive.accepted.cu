// Each thread moves one element, so a warp reads along a row but writes to 32 different rows.
constexpr int TILE = 32;

__global__ void flip(const float* input, float* output, int rows, int cols) {
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int x = threadIdx.x, y = threadIdx.y;
    if (top + y < rows && left + x < cols)
        output[(left + x) * rows + top + y] = input[(top + y) * cols + left + x];
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    flip<<<grid, dim3(TILE, TILE)>>>(input, output, rows, cols);
}
