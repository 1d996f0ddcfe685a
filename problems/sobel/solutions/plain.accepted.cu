// One thread for each pixel.
#include <stdint.h>

__global__ void sobel(const uint8_t* input, uint8_t* output, int rows, int cols) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r >= rows || c >= cols) return;
    const uint8_t* up = input + max(r - 1, 0) * cols;
    const uint8_t* here = input + r * cols;
    const uint8_t* down = input + min(r + 1, rows - 1) * cols;
    int left = max(c - 1, 0), right = min(c + 1, cols - 1);
    int gx = up[right] - up[left] + 2 * (here[right] - here[left]) + down[right] - down[left];
    int gy = down[left] - up[left] + 2 * (down[c] - up[c]) + down[right] - up[right];
    output[r * cols + c] = min(255, __float2int_rn(sqrtf(gx * gx + gy * gy)));
}

extern "C" void solve(const uint8_t* input, uint8_t* output, int rows, int cols) {
    sobel<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(input, output, rows, cols);
}
