// Loads still take turns with the arithmetic, so each is made to serve more: a thread has 32
// outputs, and reads four taps at once. With 15 rows of taps, 50 loads feed 480 multiply-adds.
constexpr int THREADS = 128; // and columns of outputs, for each block
constexpr int ROWS = 32;     // of outputs, for each thread
constexpr int MAX_SIDE = 31;

// Registers cannot be indexed, so the filter's height is a constant. Zeros pad it to TAPS.
template <int TAPS>
__global__ void __launch_bounds__(THREADS, 4)
convolve(const float* input, const float* kernel, float* output, int rows, int cols,
         int kernel_rows, int kernel_cols) {
    __shared__ float tile[ROWS + TAPS - 1][THREADS + MAX_SIDE - 1];
    constexpr int PITCH = (TAPS + 3) / 4 * 4;
    // Transposed, with aligned rows, so that the compiler loads four taps at a time.
    __shared__ __align__(16) float filter[MAX_SIDE][PITCH];
    int output_rows = rows - kernel_rows + 1, output_cols = cols - kernel_cols + 1;
    int t = threadIdx.x, top = blockIdx.y * ROWS, left = blockIdx.x * THREADS, col = left + t;

    // Below the image it reads the last row again, for zero taps or outputs that are not stored.
    for (int c = t; c < min(THREADS + kernel_cols - 1, cols - left); c += THREADS)
#pragma unroll
        for (int r = 0; r < ROWS + TAPS - 1; r++)
            tile[r][c] = input[min(top + r, rows - 1) * cols + left + c];
    for (int at = t; at < PITCH * kernel_cols; at += THREADS) {
        int i = at % PITCH, j = at / PITCH;
        filter[j][i] = i < kernel_rows ? kernel[i * kernel_cols + j] : 0;
    }
    __syncthreads();
    if (col >= output_cols) return;

    float sums[ROWS] = {};
#pragma unroll 1
    for (int j = 0; j < kernel_cols; j++) {
        float taps[TAPS], pixels[ROWS + TAPS - 1];
#pragma unroll
        for (int i = 0; i < TAPS; i++) taps[i] = filter[j][i];
#pragma unroll
        for (int r = 0; r < ROWS + TAPS - 1; r++) pixels[r] = tile[r][t + j];
#pragma unroll
        for (int i = 0; i < TAPS; i++)
#pragma unroll
            for (int r = 0; r < ROWS; r++) sums[r] += taps[i] * pixels[r + i];
    }

#pragma unroll
    for (int r = 0; r < ROWS; r++)
        if (top + r < output_rows) output[(top + r) * output_cols + col] = sums[r];
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    dim3 grid((input_cols - kernel_cols) / THREADS + 1, (input_rows - kernel_rows) / ROWS + 1);
    auto fitting = kernel_rows <= 7    ? convolve<7>
                   : kernel_rows <= 15 ? convolve<15>
                                       : convolve<MAX_SIDE>;
    fitting<<<grid, THREADS>>>(input, kernel, output, input_rows, input_cols, kernel_rows,
                               kernel_cols);
}
