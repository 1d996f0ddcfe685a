// A warp takes 16 queries, and does both products on the tensor cores. To keep the accuracy of
// floats, each operand is split into two TF32 numbers, and each product takes three instructions.
//
// On a large GPU this is slower than the step before. It has a sixteenth as many warps, which is
// too few to fill the GPU or to hide their own waits. The next step mends that.
constexpr int WIDTH = 128; // the greatest d

// A warp has 16 queries. Turing has the shared memory for only two warps' worth.
constexpr int ARCHITECTURES[] = {__CUDA_ARCH_LIST__};
constexpr int WARPS = ARCHITECTURES[0] < 800 ? 2 : 4;
constexpr int THREADS = 32 * WARPS, QUERIES = 16 * WARPS, KEYS = 32;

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

// TF32 keeps 11 of a float's 24 bits, which is too few here. A second TF32 keeps 11 more.
struct Split {
    unsigned high, low;
};

__device__ Split split(float x) {
    unsigned high = (__float_as_uint(x) + 0x1000) & 0xFFFFE000;
    return {high, __float_as_uint(x - __uint_as_float(high))};
}

// The warp adds a 16 x 8 x 8 product. Lane 4 g + t holds:
//     a[g][t], a[g + 8][t], a[g][t + 4], a[g + 8][t + 4]
//     b[t][g], b[t + 4][g]
//     sum[g][2 t], sum[g][2 t + 1], sum[g + 8][2 t], sum[g + 8][2 t + 1]
__device__ void mma(float (&sum)[4], const Split (&a)[4], const Split (&b)[2]) {
#if __CUDA_ARCH__ >= 800
    auto add = [&](unsigned a0, unsigned a1, unsigned a2, unsigned a3, unsigned b0, unsigned b1) {
        asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
            "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
            : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1));
    };
    // The product of the two low parts is too small to count.
    add(a[0].low, a[1].low, a[2].low, a[3].low, b[0].high, b[1].high);
    add(a[0].high, a[1].high, a[2].high, a[3].high, b[0].low, b[1].low);
    add(a[0].high, a[1].high, a[2].high, a[3].high, b[0].high, b[1].high);
#else
    // Turing has no TF32, so its lanes pass each other the floats.
    auto from = [](Split x, int g, int t) {
        return __shfl_sync(~0u, __uint_as_float(x.high) + __uint_as_float(x.low), 4 * g + t);
    };
    int g = threadIdx.x % 32 / 4, t = threadIdx.x % 4;
#pragma unroll 1
    for (int k = 0; k < 4; k++)
        for (int i = 0; i < 2; i++)
            for (int e = 0; e < 4; e++)
                sum[e] += from(a[2 * i + e / 2], g, k) * from(b[i], 2 * t + e % 2, k);
#endif
}

// Four neighbouring lanes share a row of a product.
__device__ float quad_sum(float x) {
    x += __shfl_xor_sync(~0u, x, 1);
    return x + __shfl_xor_sync(~0u, x, 2);
}

__device__ float quad_max(float x) {
    x = fmaxf(x, __shfl_xor_sync(~0u, x, 1));
    return fmaxf(x, __shfl_xor_sync(~0u, x, 2));
}

// Scores the warp's queries against a tile, of which only `keys_left` keys may be real.
__device__ void score(float (&scores)[KEYS / 8][4], const Tiles& tiles, int keys_left, int d) {
    int g = threadIdx.x % 32 / 4, t = threadIdx.x % 4, row = threadIdx.x / 32 * 16 + g;
#pragma unroll
    for (int c = 0; c < WIDTH; c += 8) {
        Split queries[4];
        for (int e = 0; e < 4; e++) queries[e] = split(tiles.q[row + e % 2 * 8][c + t + e / 2 * 4]);
#pragma unroll
        for (int j = 0; j < KEYS / 8; j++) {
            const float* key = &tiles.k[8 * j + g][c + t];
            mma(scores[j], queries, {split(key[0]), split(key[4])});
        }
    }
    // A key of zeros would score 0, which is a real weight.
#pragma unroll
    for (int j = 0; j < KEYS / 8; j++)
        for (int e = 0; e < 4; e++)
            scores[j][e] = 8 * j + 2 * t + e % 2 < keys_left ? scores[j][e] * rsqrtf(d) : -INFINITY;
}

// A lane's part of the online softmax of two queries, g and g + 8.
struct Softmax {
    float greatest[2] = {-INFINITY, -INFINITY}, total[2] = {}, sums[WIDTH / 8][4] = {};

    __device__ void add(const float (&scores)[KEYS / 8][4], const Tiles& tiles) {
        // Weights are relative to the greatest score so far. When it rises, the old ones fade.
        float fade[2];
#pragma unroll
        for (int r = 0; r < 2; r++) {
            float top = greatest[r];
            for (auto& s : scores) top = fmaxf(top, fmaxf(s[2 * r], s[2 * r + 1]));
            top = quad_max(top);
            fade[r] = expf(greatest[r] - top);
            greatest[r] = top;
            total[r] *= fade[r];
        }

        // A lane has keys 2 t and 2 t + 1, where mma expects t and t + 4. The order of a sum is
        // free, so it reads the same two rows of V, and the weights stay in its registers.
        Split weights[KEYS / 8][4];
#pragma unroll
        for (int j = 0; j < KEYS / 8; j++)
            for (int e = 0; e < 4; e++) {
                float weight = expf(scores[j][e] - greatest[e / 2]);
                total[e / 2] += weight;
                weights[j][e % 2 * 2 + e / 2] = split(weight);
            }

        int g = threadIdx.x % 32 / 4, t = threadIdx.x % 4;
#pragma unroll
        for (int n = 0; n < WIDTH / 8; n++) {
            // Tensor cores round towards zero, which adds up in a long sum. So each tile's is new.
            float added[4] = {};
#pragma unroll
            for (int j = 0; j < KEYS / 8; j++) {
                int key = 8 * j + 2 * t, c = 8 * n + g;
                mma(added, weights[j], {split(tiles.v[key][c]), split(tiles.v[key + 1][c])});
            }
            for (int e = 0; e < 4; e++) sums[n][e] = sums[n][e] * fade[e / 2] + added[e];
        }
    }

    __device__ void write(int r, float scale, float* row, int d) const {
#pragma unroll
        for (int n = 0; n < WIDTH / 8; n++)
            for (int e = 0; e < 2; e++)
                if (int c = 8 * n + threadIdx.x % 4 * 2 + e; c < d)
                    row[c] = sums[n][2 * r + e] * scale;
    }
};

__global__ void __launch_bounds__(THREADS)
attend(const float* Q, const float* K, const float* V, float* output, int M, int N, int d) {
    extern __shared__ Tiles memory[];
    Tiles& tiles = memory[0];
    copy(tiles.q, Q, blockIdx.x * QUERIES, M, d);

    Softmax softmax;
    for (int first = 0; first < N; first += KEYS) {
        copy(tiles.k, K, first, N, d);
        copy(tiles.v, V, first, N, d);
        __syncthreads();
        float scores[KEYS / 8][4] = {};
        score(scores, tiles, N - first, d);
        softmax.add(scores, tiles);
        __syncthreads();
    }

#pragma unroll
    for (int r = 0; r < 2; r++) {
        int query = blockIdx.x * QUERIES + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4 + 8 * r;
        float total = quad_sum(softmax.total[r]);
        if (query >= M) continue;
        softmax.write(r, 1 / total, output + query * d, d);
    }
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int d) {
    int blocks = (M + QUERIES - 1) / QUERIES;
    // A kernel has to ask before it may have more than 48 KiB of shared memory.
    cudaFuncSetAttribute(attend, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Tiles));
    attend<<<blocks, THREADS, sizeof(Tiles)>>>(Q, K, V, output, M, N, d);
}
