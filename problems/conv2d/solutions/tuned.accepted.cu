// A block keeps a tile of the image in shared memory, and each thread computes a column of outputs.
//
// For one column of the filter, a thread loads a column of pixels into registers, and uses each for
// every tap that covers it: with 15 rows of taps, 42 loads feed 360 multiply-adds. Lanes are
// neighbours in a row, so shared memory has no conflicts and the stores are coalesced.
#include <cuda_pipeline.h>

constexpr int THREADS = 128; // and columns of outputs
constexpr int ROWS = 24;
constexpr int MAX_SIDE = 31;

// The filter is padded with zeros to TAPS rows, so that the inner loops unroll.
template <int TAPS>
__global__ void __launch_bounds__(THREADS, 4)
convolve(const float* input, const float* kernel, float* output, int rows, int cols,
         int kernel_rows, int kernel_cols) {
    constexpr int TILE_ROWS = ROWS + TAPS - 1, PITCH = (TAPS + 3) / 4 * 4;
    __shared__ float tile[TILE_ROWS][THREADS + MAX_SIDE - 1];
    __shared__ __align__(16) float filter[MAX_SIDE][PITCH]; // transposed
    int t = threadIdx.x, top = blockIdx.y * ROWS, left = blockIdx.x * THREADS;

    for (int c = t; c < THREADS + kernel_cols - 1; c += THREADS) {
        int row = top, col = left + c;
        if (col < cols && row + TILE_ROWS <= rows) {
            const float* from = input + row * cols + col;
#pragma unroll
            for (int r = 0; r < TILE_ROWS; r++, from += cols)
                __pipeline_memcpy_async(&tile[r][c], from, sizeof(float));
        } else {
#pragma unroll 8
            for (int r = 0; r < TILE_ROWS; r++, row++)
                tile[r][c] = col < cols && row < rows ? input[row * cols + col] : 0;
        }
    }
    __pipeline_commit();
    for (int at = t; at < kernel_cols * PITCH; at += THREADS) {
        int i = at % PITCH, j = at / PITCH;
        filter[j][i] = i < kernel_rows ? kernel[i * kernel_cols + j] : 0;
    }
    __pipeline_wait_prior(0);
    __syncthreads();

    float sums[ROWS] = {};
#pragma unroll 1
    for (int j = 0; j < kernel_cols; j++) {
        float weights[PITCH];
#pragma unroll
        for (int i = 0; i < PITCH; i++) weights[i] = filter[j][i];
#pragma unroll
        for (int r = 0; r < TILE_ROWS; r++) {
            float pixel = tile[r][t + j];
#pragma unroll
            for (int i = 0; i < TAPS; i++)
                if (r - i >= 0 && r - i < ROWS) sums[r - i] += weights[i] * pixel;
        }
    }

    int output_rows = rows - kernel_rows + 1, output_cols = cols - kernel_cols + 1;
    if (left + t >= output_cols) return;
    output += top * output_cols + left + t;
#pragma unroll
    for (int r = 0; r < ROWS; r++, output += output_cols)
        if (r < output_rows - top) *output = sums[r];
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    auto best = kernel_rows <= 3    ? convolve<3>
                : kernel_rows <= 7  ? convolve<7>
                : kernel_rows <= 15 ? convolve<15>
                                    : convolve<MAX_SIDE>;
    dim3 grid((input_cols - kernel_cols) / THREADS + 1, (input_rows - kernel_rows) / ROWS + 1);
    best<<<grid, THREADS>>>(input, kernel, output, input_rows, input_cols, kernel_rows,
                            kernel_cols);
}
