// Each thread scales four neighbours, which always share a tile, and finds the tile by shifts.
constexpr int THREADS = 256;

// WIDTH floats that move in one instruction.
template <int WIDTH> struct alignas(4 * WIDTH) Pack {
    float v[WIDTH];
};

template <int WIDTH>
__global__ void restore(const float* __restrict__ X, const float* __restrict__ S,
                        float* __restrict__ Y, int N, int tile_bits) {
    int row = blockIdx.y, col = WIDTH * (blockIdx.x * THREADS + threadIdx.x);
    if (col >= N) return;
    Pack<WIDTH> x = *reinterpret_cast<const Pack<WIDTH>*>(X + row * N + col);
    int tiles_across = ((N - 1) >> tile_bits) + 1;
    float scale = S[(row >> tile_bits) * tiles_across + (col >> tile_bits)];
#pragma unroll
    for (int k = 0; k < WIDTH; k++) x.v[k] *= scale;
    *reinterpret_cast<Pack<WIDTH>*>(Y + row * N + col) = x;
}

extern "C" void solve(const float* X, const float* S, float* Y, int M, int N, int TILE_SIZE) {
    int tile_bits = 0;
    while (1 << tile_bits < TILE_SIZE) tile_bits++;
    int width = N % 4 == 0 ? 4 : 1; // every row must start on a multiple of the access's size
    auto kernel = width == 4 ? restore<4> : restore<1>;
    kernel<<<dim3((N / width - 1) / THREADS + 1, M), THREADS>>>(X, S, Y, N, tile_bits);
}
