// A block keeps a box of the volume in shared memory, and each thread computes a patch of outputs,
// 4 slices by 8 rows, in one column.
//
// For one column of the filter, a thread loads each value of its patch and halo once, and uses it
// for every tap that covers it: 103 loads feed 800 multiply-adds. Lanes are neighbours in a row, so
// shared memory has no conflicts and the stores are coalesced.
#include <cuda_pipeline.h>

constexpr int OWN_SLICES = 4, OWN_ROWS = 8;
constexpr int SLICES = 8, ROWS = 16, COLS = 32; // of a block's outputs
constexpr int THREADS = COLS * (ROWS / OWN_ROWS) * (SLICES / OWN_SLICES);

// In each int3, x counts columns, y rows and z slices. The filter is padded with zeros to SIDE
// slices and rows, so that the inner loops unroll.
template <int SIDE>
__global__ void __launch_bounds__(THREADS, 4)
convolve(const float* input, const float* kernel, float* output, int3 in, int3 taps, int3 out) {
    constexpr int HALO = SIDE - 1, PITCH = (SIDE * SIDE + 3) / 4 * 4;
    __shared__ __align__(16) float box[SLICES + HALO][ROWS + HALO][COLS + HALO + HALO % 4];
    __shared__ __align__(16) float filter[SIDE][PITCH]; // column by column
    int t = threadIdx.x;
    int3 corner = make_int3(blockIdx.x * COLS, blockIdx.y * ROWS, blockIdx.z * SLICES);

    // What lies past an edge meets only zero taps or unwanted outputs, so any finite value will do.
    auto copy = [&](int width) {
        int across = (COLS + HALO + width - 1) / width;
        for (int at = t; at < (ROWS + HALO) * across; at += THREADS) {
            int r = at / across, c = at % across * width;
            const float* from =
                input + min(corner.y + r, in.y - 1) * in.x + min(corner.x + c, in.x - width);
#pragma unroll
            for (int d = 0; d < SLICES + HALO; d++)
                __pipeline_memcpy_async(&box[d][r][c],
                                        from + min(corner.z + d, in.z - 1) * in.y * in.x,
                                        width * sizeof(float));
        }
    };
    if (in.x % 4 == 0) copy(4);
    else copy(1);
    __pipeline_commit();
    for (int at = t; at < taps.x * PITCH; at += THREADS) {
        int k = at / PITCH, i = at % PITCH / SIDE, j = at % PITCH % SIDE;
        filter[k][at % PITCH] =
            i < taps.z && j < taps.y ? kernel[(i * taps.y + j) * taps.x + k] : 0;
    }
    __pipeline_wait_prior(0);
    __syncthreads();

    int col = t % COLS, patch = t / COLS;
    int row = patch % (ROWS / OWN_ROWS) * OWN_ROWS, slice = patch / (ROWS / OWN_ROWS) * OWN_SLICES;
    float sums[OWN_SLICES][OWN_ROWS] = {};
#pragma unroll 1
    for (int k = 0; k < taps.x; k++) {
        float weights[PITCH];
#pragma unroll
        for (int i = 0; i < PITCH; i++) weights[i] = filter[k][i];
#pragma unroll
        for (int d = 0; d < OWN_SLICES + HALO; d++) {
#pragma unroll
            for (int r = 0; r < OWN_ROWS + HALO; r++) {
                float value = box[slice + d][row + r][col + k];
#pragma unroll
                for (int tap = 0; tap < SIDE * SIDE; tap++) {
                    unsigned z = d - tap / SIDE, y = r - tap % SIDE;
                    if (z < OWN_SLICES && y < OWN_ROWS) sums[z][y] += weights[tap] * value;
                }
            }
        }
    }

    slice += corner.z, row += corner.y, col += corner.x;
    if (col >= out.x) return;
#pragma unroll
    for (int d = 0; d < OWN_SLICES; d++) {
        if (slice + d >= out.z) return;
        float* to = output + ((slice + d) * out.y + row) * out.x + col;
#pragma unroll
        for (int r = 0; r < OWN_ROWS; r++)
            if (row + r < out.y) to[r * out.x] = sums[d][r];
    }
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_depth,
                      int input_rows, int input_cols, int kernel_depth, int kernel_rows,
                      int kernel_cols) {
    int3 in = {input_cols, input_rows, input_depth};
    int3 taps = {kernel_cols, kernel_rows, kernel_depth};
    int3 out = {in.x - taps.x + 1, in.y - taps.y + 1, in.z - taps.z + 1};
    dim3 grid((out.x + COLS - 1) / COLS, (out.y + ROWS - 1) / ROWS, (out.z + SLICES - 1) / SLICES);
    auto best = max(taps.x, max(taps.y, taps.z)) <= 3 ? convolve<3> : convolve<5>;
    best<<<grid, THREADS>>>(input, kernel, output, in, taps, out);
}
