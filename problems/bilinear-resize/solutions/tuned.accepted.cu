// Each thread makes a few columns in each of a few rows, and works out each position once.
//
// A position depends on the row or on the column, never on both. A thread's columns are 32 apart,
// so a warp's loads fall in one or two cache lines, and its stores are coalesced at any width.
constexpr int WARPS = 4;
constexpr int ROWS = 8;
constexpr int COLS = 2;

// The two input pixels on either side of an output pixel's centre, along one axis.
struct Between {
    int first, second;
    float share; // of the second
};

__device__ Between locate(int at, float scale, int inputs) {
    float position = fminf(fmaxf((at + 0.5f) * scale - 0.5f, 0), inputs - 1);
    int first = position;
    return {first, min(first + 1, inputs - 1), position - first};
}

__device__ float blend(float a, float b, float share) { return (1 - share) * a + share * b; }

__global__ void __launch_bounds__(32 * WARPS)
resize(const float* __restrict__ input, float* __restrict__ output, int input_rows, int input_cols,
       int output_rows, int output_cols, float row_scale, float col_scale) {
    int left = blockIdx.x * 32 * COLS + threadIdx.x;
    int top = (blockIdx.y * WARPS + threadIdx.y) * ROWS;
    input += blockIdx.z * input_rows * input_cols;
    output += blockIdx.z * output_rows * output_cols;

    // Positions are clamped, so even a pixel past the edge reads inside the image. With no branch
    // among them, many loads can be in flight at once.
    Between xs[COLS];
#pragma unroll
    for (int k = 0; k < COLS; k++) xs[k] = locate(left + 32 * k, col_scale, input_cols);
    float result[ROWS][COLS];
#pragma unroll
    for (int j = 0; j < ROWS; j++) {
        Between y = locate(top + j, row_scale, input_rows);
        const float *above = input + y.first * input_cols, *below = input + y.second * input_cols;
#pragma unroll
        for (int k = 0; k < COLS; k++) {
            Between x = xs[k];
            result[j][k] = blend(blend(above[x.first], above[x.second], x.share),
                                 blend(below[x.first], below[x.second], x.share), y.share);
        }
    }
#pragma unroll
    for (int j = 0; j < ROWS; j++)
#pragma unroll
        for (int k = 0; k < COLS; k++)
            if (top + j < output_rows && left + 32 * k < output_cols)
                output[(top + j) * output_cols + left + 32 * k] = result[j][k];
}

extern "C" void solve(const float* input, float* output, int channels, int input_rows,
                      int input_cols, int output_rows, int output_cols) {
    dim3 grid((output_cols - 1) / (32 * COLS) + 1, (output_rows - 1) / (WARPS * ROWS) + 1,
              channels);
    resize<<<grid, dim3(32, WARPS)>>>(input, output, input_rows, input_cols, output_rows,
                                      output_cols, float(input_rows) / output_rows,
                                      float(input_cols) / output_cols);
}
