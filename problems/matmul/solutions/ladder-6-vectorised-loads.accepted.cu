// Slices are copied 16 bytes at a time, with a quarter of the loads, stores and bounds checks.
constexpr int TILE = 128, DEPTH = 16;
constexpr int ROWS = 8, COLS = 8; // of C, for each thread
constexpr int THREADS = TILE * TILE / (ROWS * COLS);

// The block copies the part of a matrix from (top, left) on, with zeros outside it.
template <int HEIGHT, int WIDTH>
__device__ void load(float (&slice)[HEIGHT][WIDTH], const float* matrix, int top, int left,
                     int rows, int cols) {
    // A float4 must start on a multiple of 16 bytes, and lie wholly inside the matrix.
    if (cols % 4 == 0 && top + HEIGHT <= rows && left + WIDTH <= cols) {
#pragma unroll
        for (int i = 0; i < HEIGHT * WIDTH; i += 4 * THREADS) {
            int r = (i + 4 * threadIdx.x) / WIDTH, c = (i + 4 * threadIdx.x) % WIDTH;
            reinterpret_cast<float4&>(slice[r][c]) =
                __ldg(reinterpret_cast<const float4*>(matrix + (top + r) * cols + left + c));
        }
        return;
    }
    for (int i = 0; i < HEIGHT * WIDTH; i += THREADS) {
        int r = (i + threadIdx.x) / WIDTH, c = (i + threadIdx.x) % WIDTH;
        slice[r][c] = top + r < rows && left + c < cols ? matrix[(top + r) * cols + left + c] : 0;
    }
}

// Room for two blocks on a multiprocessor lets one compute while the other loads.
__global__ void __launch_bounds__(THREADS, 2)
multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    __shared__ __align__(16) float a_slice[TILE][DEPTH], b_slice[DEPTH][TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int y = threadIdx.x / (TILE / COLS) * ROWS, x = threadIdx.x % (TILE / COLS) * COLS;
    float sum[ROWS][COLS] = {};
    for (int start = 0; start < N; start += DEPTH) {
        load(a_slice, A, top, start, M, N);
        load(b_slice, B, start, left, N, K);
        __syncthreads();
#pragma unroll
        for (int n = 0; n < DEPTH; n++) {
            float b[COLS];
            for (int j = 0; j < COLS; j++) b[j] = b_slice[n][x + j];
            for (int i = 0; i < ROWS; i++)
                for (int j = 0; j < COLS; j++) sum[i][j] += a_slice[y + i][n] * b[j];
        }
        __syncthreads();
    }
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLS; j++) {
            int m = top + y + i, k = left + x + j;
            if (m < M && k < K) C[m * K + k] = sum[i][j];
        }
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    dim3 grid((K + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    multiply<<<grid, THREADS>>>(A, B, C, M, N, K);
}
