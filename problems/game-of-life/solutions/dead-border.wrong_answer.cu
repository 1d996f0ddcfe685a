// Treats everything beyond the edges as dead, instead of wrapping around.
#include <stdint.h>

__global__ void step(const uint8_t* board, uint8_t* next, int rows, int cols) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r >= rows || c >= cols) return;
    int alive = board[r * cols + c], around = -alive;
    for (int y = r - 1; y <= r + 1; y++)
        for (int x = c - 1; x <= c + 1; x++)
            if (y >= 0 && y < rows && x >= 0 && x < cols) around += board[y * cols + x];
    next[r * cols + c] = around == 3 || (around == 2 && alive);
}

extern "C" void solve(const uint8_t* input, uint8_t* output, int rows, int cols, int steps) {
    uint8_t* spare;
    cudaMalloc(&spare, rows * cols * sizeof(uint8_t));
    const uint8_t* from = input;
    for (int left = steps; left > 0; left--) {
        uint8_t* to = left % 2 ? output : spare;
        step<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(from, to, rows, cols);
        from = to;
    }
    cudaFree(spare);
}
