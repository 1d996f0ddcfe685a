// Each thread keeps a column of 8 sums in registers, so one read of B serves 8 products.
constexpr int TILE = 64, DEPTH = 16;
constexpr int ROWS = 8; // of C, for each thread
constexpr int THREADS = TILE * TILE / ROWS;

// The block copies the part of a matrix from (top, left) on, with zeros outside it.
template <int HEIGHT, int WIDTH>
__device__ void load(float (&slice)[HEIGHT][WIDTH], const float* matrix, int top, int left,
                     int rows, int cols) {
#pragma unroll
    for (int i = 0; i < HEIGHT * WIDTH; i += THREADS) {
        int r = (i + threadIdx.x) / WIDTH, c = (i + threadIdx.x) % WIDTH;
        slice[r][c] = top + r < rows && left + c < cols ? matrix[(top + r) * cols + left + c] : 0;
    }
}

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    __shared__ float a_slice[TILE][DEPTH], b_slice[DEPTH][TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int y = threadIdx.x / TILE * ROWS, x = threadIdx.x % TILE;
    float sum[ROWS] = {};
    for (int start = 0; start < N; start += DEPTH) {
        load(a_slice, A, top, start, M, N);
        load(b_slice, B, start, left, N, K);
        __syncthreads();
#pragma unroll
        for (int n = 0; n < DEPTH; n++) {
            float b = b_slice[n][x];
            for (int i = 0; i < ROWS; i++) sum[i] += a_slice[y + i][n] * b;
        }
        __syncthreads();
    }
    for (int i = 0; i < ROWS; i++)
        if (top + y + i < M && left + x < K) C[(top + y + i) * K + left + x] = sum[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    dim3 grid((K + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    multiply<<<grid, THREADS>>>(A, B, C, M, N, K);
}
