// Takes an index for a size. Some edits of it do not compile, and some fault.
// Cause: race
// New line: int to = col * rows + row;
__global__ void flip(const float *input, float *output, int rows, int cols) {
    const int TILE = 8 * 2;
    __shared__ float tile[TILE][TILE];
    int col = blockIdx.x * TILE + threadIdx.x, row = blockIdx.y * TILE + threadIdx.y;
    if (row >= rows || col >= cols) return;
    int to = col * row + row; // <- the cause
    tile[threadIdx.y][threadIdx.x] = *(input + row * cols + col);
    output[to] = tile[threadIdx.y][threadIdx.x];
}

void solve(const float *input, float *output, int rows, int cols) {
    flip<<<dim3((cols + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(input, output, rows, cols);
}
