// Register tiles, fed from two shared buffers so that loading the next slice overlaps this one.
//
// A block owns a tile of C and walks along N in slices of DEPTH. Each thread keeps its part of the
// tile in registers, as 4 x 4 patches. Neighbouring threads own neighbouring patches, so a warp's
// 16-byte reads of shared memory are contiguous and free of bank conflicts.
constexpr int TILE_ROWS = 128, TILE_COLS = 128, DEPTH = 16;
constexpr int ROWS = 8, COLS = 8; // of C, for each thread
constexpr int BLOCKS_PER_SM = 2;
constexpr int THREADS = TILE_ROWS * TILE_COLS / (ROWS * COLS);
constexpr int A_LOADS = TILE_ROWS * DEPTH / (4 * THREADS);
constexpr int B_LOADS = TILE_COLS * DEPTH / (4 * THREADS);

// A warp is 4 x 8 threads: the squarer its share of C, the fewer values it reads for each product.
constexpr int WARP_ROWS = 4 * ROWS, WARP_COLS = 8 * COLS;

__device__ float4& quad(float& first) { return reinterpret_cast<float4&>(first); }

// Four floats from (row, col) on, with zeros outside the matrix. WHOLE says that the tiles cover
// the matrices exactly, so that nothing is outside and every row is aligned.
template <bool WHOLE>
__device__ float4 load4(const float* matrix, int row, int col, int rows, int cols) {
    const float* p = matrix + row * cols + col;
    if (WHOLE) return *reinterpret_cast<const float4*>(p);
    auto at = [&](int i) { return row < rows && col + i < cols ? p[i] : 0; };
    return {at(0), at(1), at(2), at(3)};
}

template <bool WHOLE>
__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
multiply(const float* __restrict__ A, const float* __restrict__ B, float* __restrict__ C, int M,
         int N, int K) {
    // The slice of A is stored transposed, so that a thread reads four of its rows at once.
    __shared__ __align__(16) float a_slice[2][DEPTH][TILE_ROWS + 4], b_slice[2][DEPTH][TILE_COLS];
    int t = threadIdx.x, warp = t / 32, lane = t % 32;
    int top = blockIdx.y * TILE_ROWS, left = blockIdx.x * TILE_COLS;
    int y = warp / (TILE_COLS / WARP_COLS) * WARP_ROWS + lane / 8 * 4;
    int x = warp % (TILE_COLS / WARP_COLS) * WARP_COLS + lane % 8 * 4;

    // A slice goes to registers first, and on to shared memory only after the arithmetic.
    constexpr int A_STEP = 4 * THREADS / DEPTH, B_STEP = 4 * THREADS / TILE_COLS;
    int a_row = 4 * t / DEPTH, a_col = 4 * t % DEPTH;
    int b_row = 4 * t / TILE_COLS, b_col = 4 * t % TILE_COLS;
    float4 a_next[A_LOADS], b_next[B_LOADS];
    auto fetch = [&](int start) {
#pragma unroll
        for (int i = 0; i < A_LOADS; i++)
            a_next[i] = load4<WHOLE>(A, top + a_row + i * A_STEP, start + a_col, M, N);
#pragma unroll
        for (int i = 0; i < B_LOADS; i++)
            b_next[i] = load4<WHOLE>(B, start + b_row + i * B_STEP, left + b_col, N, K);
    };
    auto stash = [&](int buffer) {
#pragma unroll
        for (int i = 0; i < A_LOADS; i++) {
            a_slice[buffer][a_col][a_row + i * A_STEP] = a_next[i].x;
            a_slice[buffer][a_col + 1][a_row + i * A_STEP] = a_next[i].y;
            a_slice[buffer][a_col + 2][a_row + i * A_STEP] = a_next[i].z;
            a_slice[buffer][a_col + 3][a_row + i * A_STEP] = a_next[i].w;
        }
#pragma unroll
        for (int i = 0; i < B_LOADS; i++)
            quad(b_slice[buffer][b_row + i * B_STEP][b_col]) = b_next[i];
    };

    __align__(16) float sum[ROWS][COLS] = {};
    fetch(0);
    for (int start = 0, buffer = 0; start < N; start += DEPTH, buffer ^= 1) {
        // One barrier is enough: whoever is still behind it is reading the other buffer.
        stash(buffer);
        __syncthreads();
        if (start + DEPTH < N) fetch(start + DEPTH);
#pragma unroll
        for (int n = 0; n < DEPTH; n++) {
            __align__(16) float a[ROWS], b[COLS];
#pragma unroll
            for (int i = 0; i < ROWS; i += 4) quad(a[i]) = quad(a_slice[buffer][n][y + 4 * i]);
#pragma unroll
            for (int j = 0; j < COLS; j += 4) quad(b[j]) = quad(b_slice[buffer][n][x + 8 * j]);
#pragma unroll
            for (int i = 0; i < ROWS; i++)
#pragma unroll
                for (int j = 0; j < COLS; j++) sum[i][j] += a[i] * b[j];
        }
    }

#pragma unroll
    for (int i = 0; i < ROWS; i++)
#pragma unroll
        for (int j = 0; j < COLS; j++) {
            int m = top + y + i / 4 * 16 + i % 4, k = left + x + j / 4 * 32 + j % 4;
            if (WHOLE && j % 4 == 0) quad(C[m * K + k]) = quad(sum[i][j]);
            if (!WHOLE && m < M && k < K) C[m * K + k] = sum[i][j];
        }
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    dim3 grid((K + TILE_COLS - 1) / TILE_COLS, (M + TILE_ROWS - 1) / TILE_ROWS);
    bool whole = M % TILE_ROWS == 0 && N % DEPTH == 0 && K % TILE_COLS == 0;
    auto kernel = whole ? multiply<true> : multiply<false>;
    kernel<<<grid, THREADS>>>(A, B, C, M, N, K);
}
