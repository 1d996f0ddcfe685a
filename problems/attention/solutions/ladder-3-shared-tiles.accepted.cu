// A block's queries share tiles of keys and values. Each lane scores a key of its own, so the
// reductions and the rescaling come once for a tile, and not once for every key.
constexpr int WIDTH = 128; // the greatest d
constexpr int WARPS = 16, THREADS = 32 * WARPS, QUERIES = WARPS, KEYS = 32;

// Four more floats in each row put neighbouring rows in different banks.
constexpr int PITCH = WIDTH + 4;
struct alignas(16) Tiles {
    float q[QUERIES][PITCH], k[KEYS][PITCH], v[KEYS][PITCH];
};

// The block copies the rows from `first` on, with zeros outside the matrix.
template <int HEIGHT>
__device__ void copy(float (&to)[HEIGHT][PITCH], const float* matrix, int first, int rows, int d) {
#pragma unroll
    for (int i = 0; i < HEIGHT * WIDTH; i += THREADS) {
        int r = (i + threadIdx.x) / WIDTH, c = (i + threadIdx.x) % WIDTH;
        to[r][c] = first + r < rows && c < d ? matrix[(first + r) * d + c] : 0;
    }
}

__device__ float warp_sum(float x) {
    for (int mask = 16; mask > 0; mask /= 2) x += __shfl_xor_sync(~0u, x, mask);
    return x;
}

__device__ float warp_max(float x) {
    for (int mask = 16; mask > 0; mask /= 2) x = fmaxf(x, __shfl_xor_sync(~0u, x, mask));
    return x;
}

// A warp has one query. Each lane scores one key of a tile, and then sums every 32nd column.
__global__ void __launch_bounds__(THREADS)
attend(const float* Q, const float* K, const float* V, float* output, int M, int N, int d) {
    __shared__ Tiles tiles;
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, query = blockIdx.x * QUERIES + warp;
    copy(tiles.q, Q, blockIdx.x * QUERIES, M, d);

    float greatest = -INFINITY, total = 0, sums[WIDTH / 32] = {};
    for (int first = 0; first < N; first += KEYS) {
        copy(tiles.k, K, first, N, d);
        copy(tiles.v, V, first, N, d);
        __syncthreads();
        float dot = 0;
#pragma unroll 4
        for (int c = 0; c < WIDTH; c += 4) {
            float4 q = reinterpret_cast<float4&>(tiles.q[warp][c]);
            float4 k = reinterpret_cast<float4&>(tiles.k[lane][c]);
            dot += q.x * k.x + q.y * k.y + q.z * k.z + q.w * k.w;
        }
        // A key of zeros would score 0, which is a real weight.
        float score = first + lane < N ? dot * rsqrtf(d) : -INFINITY;

        // Weights are relative to the greatest score so far. When it rises, the old ones fade.
        float top = fmaxf(greatest, warp_max(score));
        float fade = expf(greatest - top), weight = expf(score - top);
        greatest = top;
        total = total * fade + warp_sum(weight);
        for (float& sum : sums) sum *= fade;
#pragma unroll 8
        for (int key = 0; key < KEYS; key++) {
            float w = __shfl_sync(~0u, weight, key);
            for (int n = 0; n < WIDTH / 32; n++) sums[n] += w * tiles.v[key][lane + 32 * n];
        }
        __syncthreads();
    }

    if (query >= M) return;
    for (int n = 0; n < WIDTH / 32; n++)
        if (lane + 32 * n < d) output[query * d + lane + 32 * n] = sums[n] / total;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int d) {
    attend<<<(M + QUERIES - 1) / QUERIES, THREADS>>>(Q, K, V, output, M, N, d);
}
