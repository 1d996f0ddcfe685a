// One thread for each element.
__global__ void rescale(const float* X, const float* S, float* Y, int M, int N, int tile) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    int across = (N + tile - 1) / tile;
    if (r < M && c < N) Y[r * N + c] = X[r * N + c] * S[r / tile * across + c / tile];
}

extern "C" void solve(const float* X, const float* S, float* Y, int M, int N, int TILE_SIZE) {
    rescale<<<dim3((N + 31) / 32, (M + 7) / 8), dim3(32, 8)>>>(X, S, Y, M, N, TILE_SIZE);
}
