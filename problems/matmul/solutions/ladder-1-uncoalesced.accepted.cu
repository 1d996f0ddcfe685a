// Each thread computes one element, and a warp runs down a column, so it reads 32 rows of A.
constexpr int TILE = 32;

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int y = threadIdx.x % TILE, x = threadIdx.x / TILE;
    int m = blockIdx.y * TILE + y, k = blockIdx.x * TILE + x;
    if (m >= M || k >= K) return;
    float sum = 0;
    for (int n = 0; n < N; n++) sum += A[m * N + n] * B[n * K + k];
    C[m * K + k] = sum;
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    dim3 grid((K + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    multiply<<<grid, TILE * TILE>>>(A, B, C, M, N, K);
}
