// FlashAttention on mma.sync. A block keeps a tile of queries and streams keys and values through
// shared memory, up to the diagonal. Each warp has 32 queries to itself, so the softmax needs only
// shuffles, and the scores become the next product's left operand without leaving registers.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

constexpr int THREADS = 128, DOWN = 2, QUERIES = THREADS / 32 * 16 * DOWN, KEYS = 64;
constexpr int BLOCKS_PER_SM = 2;

__host__ __device__ constexpr int ceil_div(int a, int b) { return (a + b - 1) / b; }

__device__ unsigned address(const void* shared) { return __cvta_generic_to_shared(shared); }

// Starts to copy 16 bytes into shared memory, or zeros if they are not `inside` their array.
__device__ void copy_async(uint4* to, const void* from, bool inside) {
#if __CUDA_ARCH__ < 800
    *to = inside ? *static_cast<const uint4*>(from) : uint4{};
#else
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                 :: "r"(address(to)), "l"(from), "r"(inside ? 16 : 0) : "memory");
#endif
}

// Rows of halves, in chunks of 8. Each row shuffles its chunks in its own way, which puts the eight
// rows that ldmatrix reads in different banks, and wastes no room on padding.
template <int HEIGHT, int WIDTH> struct Part {
    static constexpr int CHUNKS = WIDTH / 8;
    uint4 chunks[HEIGHT][CHUNKS];

    __device__ uint4* at(int row, int chunk) { return &chunks[row][chunk ^ (row & 7)]; }

    // Starts to copy the top left corner of a matrix, with zeros past its edges.
    __device__ void copy(const half* matrix, int rows, int cols, int stride) {
        int first = threadIdx.x / CHUNKS, chunk = threadIdx.x % CHUNKS;
        matrix += first * stride + 8 * chunk;
        rows = 8 * chunk < cols ? rows - first : 0;
#pragma unroll
        for (int r = 0; r < HEIGHT; r += THREADS / CHUNKS)
            copy_async(at(first + r % 8, chunk) + (r & ~7) * CHUNKS, matrix + r * stride, r < rows);
    }
};

// Narrow heads are padded with zeros to WIDTH.
template <int WIDTH> struct Tiles {
    Part<QUERIES, WIDTH> q;
    Part<KEYS, WIDTH> k, v;
};

// Each lane names one 16-byte row of one of four matrices, and gets its share of all four.
__device__ void load_fragments(unsigned (&f)[4], const void* row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(f[0]), "=r"(f[1]), "=r"(f[2]), "=r"(f[3]) : "r"(address(row)) : "memory");
}

// mma wants its right operand by columns. This loads one that is stored by rows.
__device__ void load_transposed(unsigned (&f)[4], const void* row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(f[0]), "=r"(f[1]), "=r"(f[2]), "=r"(f[3]) : "r"(address(row)) : "memory");
}

// Adds a 16 x 8 x 16 product.
__device__ void mma(float* sum, const unsigned (&a)[4], unsigned b0, unsigned b1) {
#if __CUDA_ARCH__ < 800
    // Turing's instruction goes half as far.
    for (int k = 0; k < 2; k++)
        asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
            "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
            : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
            : "r"(a[2 * k]), "r"(a[2 * k + 1]), "r"(k ? b1 : b0));
#else
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
#endif
}

// One instruction. exp2f adds three more, for results that are too small to count here.
__device__ float fast_exp2(float x) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

// The four lanes of a quad share a row of an mma's result.
__device__ float quad_max(float x) {
    x = fmaxf(x, __shfl_xor_sync(~0u, x, 1));
    return fmaxf(x, __shfl_xor_sync(~0u, x, 2));
}

__device__ float quad_sum(float x) {
    x += __shfl_xor_sync(~0u, x, 1);
    return x + __shfl_xor_sync(~0u, x, 2);
}

// Takes a tile of scores into the online softmax of one of the lane's queries, and leaves their
// weights. `scale` turns a score into a power of 2. Returns how much the earlier keys fade.
template <int GROUPS>
__device__ float weigh(float (&scores)[GROUPS][4], int r, float scale, float& greatest,
                       float& total) {
    float top = greatest;
    for (auto& s : scores) top = fmaxf(top, fmaxf(s[2 * r], s[2 * r + 1]));
    top = quad_max(top);
    float fade = fast_exp2((greatest - top) * scale), shift = -top * scale;
    greatest = top;
    total *= fade;
    for (auto& s : scores)
        for (int e = 2 * r; e < 2 * r + 2; e++) total += s[e] = fast_exp2(s[e] * scale + shift);
    return fade;
}

// mma gives each lane of a quad one pair in every 8 columns of a row. This trades four such pairs
// for 8 whole columns, and back again.
__device__ void transpose_quad(unsigned (&pairs)[4]) {
#pragma unroll
    for (int bit = 1; bit <= 2; bit++)
#pragma unroll
        for (int j = 0; j < 4; j++) {
            if (j & bit) continue;
            bool upper = threadIdx.x & bit;
            unsigned other = __shfl_xor_sync(~0u, upper ? pairs[j] : pairs[j + bit], bit);
            pairs[j] = upper ? other : pairs[j];
            pairs[j + bit] = upper ? pairs[j + bit] : other;
        }
}

__device__ unsigned pack(float first, float second) {
    half2 pair = __floats2half2_rn(first, second);
    return reinterpret_cast<unsigned&>(pair);
}

template <int WIDTH>
__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
attend(const half* Q, const half* K, const half* V, half* output, int seq_len, int head_dim) {
    extern __shared__ __align__(128) uint4 memory[];
    auto& tiles = reinterpret_cast<Tiles<WIDTH>&>(memory);
    int d = WIDTH > 64 ? WIDTH : head_dim, head = blockIdx.x * seq_len * d;
    int top = (gridDim.y - 1 - blockIdx.y) * QUERIES; // the longest rows start first
    int end = min(seq_len, top + QUERIES), y = threadIdx.x / 32 * 16 * DOWN;
    int lane = threadIdx.x % 32, t = lane % 4, r16 = lane % 16, c16 = lane / 16;
    float scale = M_LOG2E / sqrtf(d);

    // V arrives while the scores are computed, and the next K while V is used. Each barrier both
    // publishes one tile and frees the other.
    auto fetch = [&](auto& to, const half* from, int first) {
        to.copy(from + head + first * d, end - first, d, d);
        __pipeline_commit();
    };
    auto await = [] {
        __pipeline_wait_prior(0);
        __syncthreads();
    };
    fetch(tiles.q, Q, top);
    fetch(tiles.k, K, 0);

    float sums[DOWN][WIDTH / 8][4] = {}, total[2 * DOWN] = {}, greatest[2 * DOWN];
    for (float& score : greatest) score = -INFINITY;
    for (int left = 0; left < end; left += KEYS) {
        await();
        fetch(tiles.v, V, left);
        float scores[DOWN][KEYS / 8][4] = {};
#pragma unroll
        for (int c = 0; c < WIDTH / 8; c += 2) {
            unsigned q[DOWN][4], k[4];
            for (int i = 0; i < DOWN; i++)
                load_fragments(q[i], tiles.q.at(y + 16 * i + r16, c + c16));
#pragma unroll
            for (int j = 0; j < KEYS / 8; j += 2) {
                load_fragments(k, tiles.k.at(8 * j + lane % 8 + c16 * 8, c + lane / 8 % 2));
                for (int i = 0; i < DOWN; i++) {
                    mma(scores[i][j], q[i], k[0], k[1]);
                    mma(scores[i][j + 1], q[i], k[2], k[3]);
                }
            }
        }
        await();
        fetch(tiles.k, K, left + KEYS);

        if (left + KEYS - 1 > top + y) {
            int ahead = left + 2 * t - (top + y + lane / 4); // of the lane's first key and query
#pragma unroll
            for (int i = 0; i < DOWN; i++)
                for (int j = 0; j < KEYS / 8; j++)
                    for (int e = 0; e < 4; e++)
                        if (ahead + 8 * j + e % 2 > 16 * i + e / 2 * 8) scores[i][j][e] = -INFINITY;
        }
#pragma unroll
        for (int i = 0; i < 2 * DOWN; i++) {
            float fade = weigh(scores[i / 2], i % 2, scale, greatest[i], total[i]);
            for (auto& sum : sums[i / 2]) sum[i % 2 * 2] *= fade, sum[i % 2 * 2 + 1] *= fade;
        }

#pragma unroll
        for (int j = 0; j < KEYS / 8; j += 2) {
            unsigned p[DOWN][4], v[4];
            for (int i = 0; i < DOWN; i++)
                for (int e = 0; e < 4; e++) {
                    float* pair = &scores[i][j + e / 2][e % 2 * 2];
                    p[i][e] = pack(pair[0], pair[1]);
                }
#pragma unroll
            for (int c = 0; c < WIDTH / 8; c += 2) {
                load_transposed(v, tiles.v.at(8 * j + r16, c + c16));
                for (int i = 0; i < DOWN; i++) {
                    mma(sums[i][c], p[i], v[0], v[1]);
                    mma(sums[i][c + 1], p[i], v[2], v[3]);
                }
            }
        }
    }
    __pipeline_wait_prior(0);

#pragma unroll
    for (int i = 0; i < 2 * DOWN; i++) {
        float share = 1 / quad_sum(total[i]);
#pragma unroll
        for (int c = 0; c < WIDTH / 8; c += 4) {
            unsigned pairs[4];
            for (int j = 0; j < 4; j++) {
                float* pair = &sums[i / 2][c + j][i % 2 * 2];
                pairs[j] = pack(pair[0] * share, pair[1] * share);
            }
            transpose_quad(pairs);
            int row = top + y + 8 * i + lane / 4, col = 8 * (c + t);
            if (row < seq_len && col < d)
                *(uint4*)&output[head + row * d + col] = {pairs[0], pairs[1], pairs[2], pairs[3]};
        }
    }
}

extern "C" void solve(const half* Q, const half* K, const half* V, half* output, int heads,
                      int seq_len, int head_dim) {
    auto kernel = head_dim > 64 ? attend<128> : attend<64>;
    int bytes = head_dim > 64 ? sizeof(Tiles<128>) : sizeof(Tiles<64>);
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    dim3 grid(heads, ceil_div(seq_len, QUERIES));
    kernel<<<grid, THREADS, bytes>>>(Q, K, V, output, seq_len, head_dim);
}
