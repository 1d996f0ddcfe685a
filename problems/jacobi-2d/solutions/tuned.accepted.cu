// Each thread makes four columns in each of a few rows, from 16-byte loads that it keeps.
//
// The cells above and below are then in its own registers. Those to the left and right were just
// loaded by the next threads, so they come from the L1 cache, and no shared memory is needed.
constexpr int THREADS = 128;
constexpr int ROWS = 4;

// WIDTH floats that move in one instruction.
template <int WIDTH> struct alignas(4 * WIDTH) Pack {
    float v[WIDTH];
};

template <int WIDTH>
__global__ void __launch_bounds__(THREADS)
sweep(const float* __restrict__ input, float* __restrict__ output, int rows, int cols) {
    int col = (blockIdx.x * THREADS + threadIdx.x) * WIDTH, top = blockIdx.y * ROWS;
    if (col >= cols) return;

    // Indices are clamped to the grid. That affects only border cells, which are copied anyway.
    auto row = [&](int j) { return input + min(max(top + j, 0), rows - 1) * cols; };
    Pack<WIDTH> u[ROWS + 2];
    float before[ROWS], after[ROWS];
#pragma unroll
    for (int j = -1; j <= ROWS; j++) u[j + 1] = *reinterpret_cast<const Pack<WIDTH>*>(row(j) + col);
#pragma unroll
    for (int j = 0; j < ROWS; j++) {
        before[j] = row(j)[max(col - 1, 0)];
        after[j] = row(j)[min(col + WIDTH, cols - 1)];
    }

#pragma unroll
    for (int j = 0; j < ROWS; j++) {
        int r = top + j;
        Pack<WIDTH> here = u[j + 1], result;
#pragma unroll
        for (int k = 0; k < WIDTH; k++) {
            float left = k > 0 ? here.v[k - 1] : before[j];
            float right = k < WIDTH - 1 ? here.v[k + 1] : after[j];
            bool border = r == 0 || r == rows - 1 || col + k == 0 || col + k == cols - 1;
            result.v[k] = border ? here.v[k] : 0.25f * (u[j].v[k] + u[j + 2].v[k] + left + right);
        }
        if (r < rows) *reinterpret_cast<Pack<WIDTH>*>(output + r * cols + col) = result;
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    int width = cols % 4 == 0 ? 4 : 1; // every row must start on a multiple of the access's size
    auto kernel = width == 4 ? sweep<4> : sweep<1>;
    dim3 grid((cols / width - 1) / THREADS + 1, (rows - 1) / ROWS + 1);
    kernel<<<grid, THREADS>>>(input, output, rows, cols);
}
