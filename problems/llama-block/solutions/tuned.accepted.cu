// Two norms, four matrix products and fused attention. The rotation, the gating and the residual
// additions are applied while a product's results are still in registers.
//
// The products run on tensor cores, at the accuracy of floats: each operand is split into a high
// and a low TF32 number, and three of the four products of those parts are added.
#include <cfloat>
#include <cuda_pipeline.h>

// Only the data-centre GPUs have the shared memory for deep slices.
constexpr int ARCHITECTURES[] = {__CUDA_ARCH_LIST__}, ARCHITECTURE = ARCHITECTURES[0];
constexpr int DEPTH = ARCHITECTURE % 100 == 0 && ARCHITECTURE <= 1000 ? 32 : 16, STAGES = 3;

// A warp has 16 queries. Turing has the shared memory for only two warps' worth.
constexpr int WARPS = ARCHITECTURE < 800 ? 2 : 4, QUERIES = 16 * WARPS, BLOCKS_PER_SM = 3;

__host__ __device__ constexpr int ceil_div(int a, int b) { return (a + b - 1) / b; }

__device__ unsigned address(const void* shared) { return __cvta_generic_to_shared(shared); }

// Starts to copy one value into shared memory, or zeros if it is not `inside` its array.
template <class T> __device__ void copy_async(T* to, const void* from, bool inside) {
#if __CUDA_ARCH__ < 800
    *to = inside ? *static_cast<const T*>(from) : T{};
#else
    if constexpr (sizeof(T) == 16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                     :: "r"(address(to)), "l"(from), "r"(inside ? 16 : 0) : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;"
                     :: "r"(address(to)), "l"(from), "r"(inside ? 4 : 0) : "memory");
#endif
}

// Each lane names one 16-byte row of one of four matrices, and gets its share of all four.
__device__ void load_fragments(unsigned (&f)[4], const void* row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(f[0]), "=r"(f[1]), "=r"(f[2]), "=r"(f[3]) : "r"(address(row)) : "memory");
}

// A matrix in global memory, whose rows are `stride` floats apart.
template <class Float> struct Matrix {
    Float* data;
    int rows, cols, stride;

    __device__ Matrix from(int row, int col) const {
        return {data + row * stride + col, rows - row, cols - col, stride};
    }
    __device__ bool has(int row, int col) const { return row < rows && col < cols; }
    __device__ Float* at(int row, int col) const { return data + row * stride + col; }
    __device__ bool aligned() const { return (size_t(data) / 4 | cols | stride) % 4 == 0; }
};
using Input = Matrix<const float>;
using Output = Matrix<float>;

// Shares out HEIGHT x WIDTH floats among the block's threads, four at a time.
template <int HEIGHT, int WIDTH, int THREADS, class Visit> __device__ void each_chunk(Visit visit) {
    constexpr int CHUNKS = WIDTH / 4, STEP = THREADS / CHUNKS;
    static_assert(THREADS % CHUNKS == 0);
    int row = threadIdx.x / CHUNKS, col = threadIdx.x % CHUNKS * 4;
#pragma unroll
    for (int r = 0; r < HEIGHT; r += STEP)
        if (r + STEP <= HEIGHT || row + r < HEIGHT) visit(row + r, col);
}

// Starts to copy the top left corner of a matrix, with zeros past its edges.
template <int HEIGHT, int WIDTH, int THREADS, int PITCH>
__device__ void copy_corner(float (*to)[PITCH], Input from, int to_col = 0) {
    if (from.aligned()) {
        each_chunk<HEIGHT, WIDTH, THREADS>([&](int r, int c) {
            copy_async((float4*)&to[r][to_col + c], from.at(r, c), from.has(r, c));
        });
        return;
    }
    // The same floats go to the same threads, one at a time.
#pragma unroll 1
    for (int i = 0, chunk; (chunk = i / 4 * THREADS + threadIdx.x) < HEIGHT * WIDTH / 4; i++) {
        int r = chunk / (WIDTH / 4), c = chunk % (WIDTH / 4) * 4 + i % 4;
        copy_async(&to[r][to_col + c], from.at(r, c), from.has(r, c));
    }
}

// Stores those of N neighbours that are inside the matrix, in one instruction where it can.
template <int N> struct alignas(4 * N) Floats {
    float at[N];
};
template <int N> __device__ void store(Output to, int row, int col, Floats<N> values) {
    if (to.aligned()) {
        if (to.has(row, col)) *reinterpret_cast<Floats<N>*>(to.at(row, col)) = values;
        return;
    }
#pragma unroll
    for (int e = 0; e < N; e++)
        if (to.has(row, col + e)) *to.at(row, col + e) = values.at[e];
}

// A lane's share of an operand. TF32 keeps 11 of a float's 24 bits; a second TF32 keeps 11 more.
template <int N> struct Fragment {
    unsigned high[N], low[N];

    __device__ void set(int i, float x) {
        high[i] = (__float_as_uint(x) + 0x1000) & 0xFFFFE000;
        low[i] = __float_as_uint(x - __uint_as_float(high[i]));
    }
};

// Adds a 16 x 8 x 8 product. Lane 4 g + t holds a[g, g + 8][t], then a[g, g + 8][t + 4];
// b[t, t + 4][g]; and sum[g][2 t, 2 t + 1], then the same of row g + 8.
__device__ void mma(float (&sum)[4], const Fragment<4>& a, const Fragment<2>& b) {
#if __CUDA_ARCH__ < 800
    // Turing has no TF32, so its lanes pass each other the floats.
    auto from = [](auto& f, int i, int lane) {
        return __shfl_sync(~0u, __uint_as_float(f.high[i]) + __uint_as_float(f.low[i]), lane);
    };
#pragma unroll 1
    for (int t = 0; t < 4; t++)
        for (int k = 0; k < 2; k++)
            for (int e = 0; e < 4; e++)
                sum[e] += from(a, 2 * k + e / 2, (threadIdx.x & 28) + t) *
                          from(b, k, threadIdx.x % 4 * 8 + e % 2 * 4 + t);
#else
    auto add = [&](const unsigned* a, const unsigned* b) {
        asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
            "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
            : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
    };
    add(a.low, b.high);
    add(a.high, b.low);
    add(a.high, b.high);
#endif
}

// The left operand, from 16 rows that run along the inner dimension.
template <int PITCH> __device__ void load_left(Fragment<4>& a, const float (*rows)[PITCH], int k) {
    unsigned f[4];
    load_fragments(f, &rows[threadIdx.x % 16][k + threadIdx.x / 16 % 2 * 4]);
    for (int i = 0; i < 4; i++) a.set(i, __uint_as_float(f[i]));
}

// Two right operands, from 16 rows that run along the inner dimension.
template <int PITCH> __device__ void load_right(Fragment<2>* b, const float (*rows)[PITCH], int k) {
    unsigned f[4];
    load_fragments(f, &rows[threadIdx.x % 16][k + threadIdx.x / 16 % 2 * 4]);
    for (int i = 0; i < 4; i++) b[i % 2].set(i / 2, __uint_as_float(f[i]));
}

// Four right operands, from two rows that run across it. Taking every fourth column for each
// operand makes the loads 16 bytes wide, and leaves a lane with sums that are neighbours.
__device__ void load_across(Fragment<2> (&b)[4], const float* first, const float* second) {
    Floats<4> rows[] = {*reinterpret_cast<const Floats<4>*>(first),
                        *reinterpret_cast<const Floats<4>*>(second)};
    for (int j = 0; j < 4; j++)
        for (int k = 0; k < 2; k++) b[j].set(k, rows[k].at[j]);
}

// ---- Matrix products ----

// A block's tile of a product, in registers. Each warp has WARP_ROWS x 32 of it.
// A lane has the same columns of the tile's left and right halves, so it can combine the two.
template <int TILE_ROWS, int TILE_COLS, int WARP_ROWS> struct Tile {
    static constexpr int ROWS = TILE_ROWS, COLS = TILE_COLS;
    static constexpr int THREADS = ROWS / WARP_ROWS * COLS, DOWN = WARP_ROWS / 16;

    // The padding spreads each load of fragments over all the banks.
    struct Slice {
        float a[ROWS][DEPTH + 4];
        float b[COLS][DEPTH + 4];
    };
    static constexpr int SHARED_BYTES = STAGES * sizeof(Slice);

    int g = threadIdx.x % 32 / 4, t = threadIdx.x % 4;
    int y = threadIdx.x / COLS * WARP_ROWS, x = threadIdx.x % COLS / 32 * 16;
    float sums[DOWN][4][4] = {};

    // Tensor cores round their sums towards zero, which would add up to a bias over a long row.
    // So each slice starts from nothing, and an ordinary addition takes it into the total.
    __device__ void add_slice(const Slice& slice) {
        float part[DOWN][4][4] = {};
#pragma unroll
        for (int k = 0; k < DEPTH; k += 8) {
            Fragment<2> b[4];
            load_right(b, slice.b + x, k);
            load_right(b + 2, slice.b + x + COLS / 2, k);
#pragma unroll
            for (int i = 0; i < DOWN; i++) {
                Fragment<4> a;
                load_left(a, slice.a + y + 16 * i, k);
#pragma unroll
                for (int j = 0; j < 4; j++) mma(part[i][j], a, b[j]);
            }
        }
#pragma unroll
        for (int i = 0; i < DOWN; i++)
            for (int j = 0; j < 4; j++)
                for (int e = 0; e < 4; e++) sums[i][j][e] += part[i][j][e];
    }

    // Adds the top left corner of a b', with the next slices always on their way.
    __device__ void add_product(Input a, Input b_left, Input b_right) {
        extern __shared__ float4 memory[];
        Slice* slices = reinterpret_cast<Slice*>(memory);
        int count = ceil_div(a.cols, DEPTH);
        auto fetch = [&](int s) {
            if (s < count) {
                Slice& to = slices[s % STAGES];
                int k = s * DEPTH;
                copy_corner<ROWS, DEPTH, THREADS>(to.a, a.from(0, k));
                copy_corner<COLS / 2, DEPTH, THREADS>(to.b, b_left.from(0, k));
                copy_corner<COLS / 2, DEPTH, THREADS>(to.b + COLS / 2, b_right.from(0, k));
            }
            __pipeline_commit();
        };
        for (int s = 0; s < STAGES - 1; s++) fetch(s);
        for (int s = 0; s < count; s++) {
            __pipeline_wait_prior(STAGES - 2);
            __syncthreads();
            fetch(s + STAGES - 1); // over slice s - 1, which every warp has now left
            add_slice(slices[s % STAGES]);
        }
    }

    // Calls visit(row, col, left, right) for each run of neighbours that the lane has in a half.
    template <class Visit> __device__ void each(Visit visit) const {
#pragma unroll
        for (int i = 0; i < 2 * DOWN; i++) {
            auto& s = sums[i / 2];
            int row = y + 8 * i + g, first = i % 2 * 2;
            auto pair = [&](int j) { return Floats<2>{s[j][first], s[j][first + 1]}; };
#pragma unroll
            for (int j = 0; j < 2; j++) visit(row, x + 8 * j + 2 * t, pair(j), pair(j + 2));
        }
    }
};

// A kernel has to ask before it may have more than 48 KiB of shared memory.
template <class Kernel, class... Arguments>
void launch(Kernel kernel, dim3 grid, int threads, int shared_bytes, Arguments... arguments) {
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
    kernel<<<grid, threads, shared_bytes>>>(arguments...);
}

// ---- Attention ----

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

struct Attention {
    Input Q, K, V;
    Output out;
    int heads, q_step, kv_step; // the steps are from one head's first element to the next one's
    int group; // how many heads of queries share a head of keys
};

// When several blocks share a query's keys, each leaves its weighted sum of values in `sums`, and
// its greatest score and sum of weights in `totals`.
struct Partials {
    float* sums;
    float2* totals;
};

// Heads are padded with zeros to WIDTH. Four more floats in a row avoid bank conflicts.
template <int WIDTH> struct Tiles {
    static constexpr int KEYS = 4096 / WIDTH;
    float q[QUERIES][WIDTH + 4], k[KEYS][WIDTH + 4], v[KEYS][WIDTH + 4];
};

// The online softmax of a lane's two queries, over the keys so far. Scores are in powers of 2.
template <int WIDTH> struct Softmax {
    static constexpr int KEYS = Tiles<WIDTH>::KEYS;
    float greatest[2] = {-FLT_MAX, -FLT_MAX}; // finite, so that a hidden tile makes no NaN
    float total[2] = {}, sums[WIDTH / 32][4][4] = {};

    __device__ void add(float (&scores)[KEYS / 8][4], const float (*v)[WIDTH + 4]) {
        float fade[2];
#pragma unroll
        for (int r = 0; r < 2; r++) {
            float top = greatest[r];
            for (auto& s : scores) top = fmaxf(top, fmaxf(s[2 * r], s[2 * r + 1]));
            top = quad_max(top);
            fade[r] = fast_exp2(greatest[r] - top);
            greatest[r] = top;
            float added = 0;
            for (auto& s : scores)
                for (int e = 2 * r; e < 2 * r + 2; e++) added += s[e] = fast_exp2(s[e] - top);
            total[r] = total[r] * fade[r] + added;
        }

        // A lane has the weights of keys 2 t and 2 t + 1 where mma expects t and t + 4. The order
        // of a sum is free, so it reads the same two rows of V, and the weights need not move.
        int g = threadIdx.x % 32 / 4, t = threadIdx.x % 4;
        Fragment<4> weights[KEYS / 8];
#pragma unroll
        for (int j = 0; j < KEYS / 8; j++)
            for (int e = 0; e < 4; e++) weights[j].set(e, scores[j][e % 2 * 2 + e / 2]);
#pragma unroll
        for (int c = 0; c < WIDTH / 32; c++) {
            // Tensor cores round towards zero, so they are given only short sums.
            float part[4][4] = {};
#pragma unroll
            for (int j = 0; j < KEYS / 8; j++) {
                Fragment<2> values[4];
                int key = 8 * j + 2 * t, col = 32 * c + 4 * g;
                load_across(values, &v[key][col], &v[key + 1][col]);
#pragma unroll
                for (int n = 0; n < 4; n++) mma(part[n], weights[j], values[n]);
            }
#pragma unroll
            for (int n = 0; n < 4; n++)
                for (int e = 0; e < 4; e++)
                    sums[c][n][e] = sums[c][n][e] * fade[e / 2] + part[n][e];
        }
    }

    __device__ void write(int r, float scale, Output out, int row) const {
#pragma unroll
        for (int c = 0; c < WIDTH / 32; c++)
#pragma unroll
            for (int e = 0; e < 2; e++) {
                Floats<4> run;
                for (int n = 0; n < 4; n++) run.at[n] = sums[c][n][2 * r + e] * scale;
                store(out, row, 32 * c + threadIdx.x % 4 * 8 + 4 * e, run);
            }
    }
};

// Adds the products of 16 queries with a tile of keys.
template <int WIDTH, int GROUPS>
__device__ void score(float (&scores)[GROUPS][4], const float (*q)[WIDTH + 4],
                      const float (*k)[WIDTH + 4]) {
#pragma unroll
    for (int c = 0; c < WIDTH; c += 8) {
        Fragment<4> queries;
        load_left(queries, q, c);
#pragma unroll
        for (int j = 0; j < GROUPS; j += 2) {
            Fragment<2> keys[2];
            load_right(keys, k + 8 * j, c);
            mma(scores[j], queries, keys[0]);
            mma(scores[j + 1], queries, keys[1]);
        }
    }
}

// The grid is (heads, parts of the keys, tiles of queries).
template <int WIDTH>
__global__ void __launch_bounds__(32 * WARPS, BLOCKS_PER_SM)
attend(Attention a, Partials partials) {
    constexpr int KEYS = Tiles<WIDTH>::KEYS, THREADS = 32 * WARPS;
    extern __shared__ float4 memory[];
    auto& tiles = reinterpret_cast<Tiles<WIDTH>&>(memory);
    int head = blockIdx.x;
    a.Q.data += head * a.q_step;
    a.K.data += head / a.group * a.kv_step, a.V.data += head / a.group * a.kv_step;
    a.out.data += head * a.q_step;
    int top = (gridDim.z - 1 - blockIdx.z) * QUERIES; // the longest rows start first
    int warp_row = threadIdx.x / 32 * 16, row = top + warp_row + threadIdx.x % 32 / 4;
    float scale = M_LOG2E / sqrtf(a.Q.cols);

    int count = ceil_div(min(a.K.rows, top + QUERIES), KEYS);
    auto key_of = [](int tile) { return tile * KEYS; };
    int first = count * blockIdx.y / gridDim.y, end = count * (blockIdx.y + 1) / gridDim.y;

    // V arrives while the scores are computed, and the next K while V is used. Each barrier both
    // publishes one tile and frees the other.
    auto fetch = [&](auto* to, Input from, int tile) {
        if (tile < end) copy_corner<KEYS, WIDTH, THREADS>(to, from.from(key_of(tile), 0));
        __pipeline_commit();
    };
    auto await = [] {
        __pipeline_wait_prior(0);
        __syncthreads();
    };
    if (first < end) copy_corner<QUERIES, WIDTH, THREADS>(tiles.q, a.Q.from(top, 0));
    fetch(tiles.k, a.K, first);

    Softmax<WIDTH> softmax;
    for (int tile = first; tile < end; tile++) {
        await();
        fetch(tiles.v, a.V, tile);
        int left = key_of(tile);
        float scores[KEYS / 8][4] = {};
        score<WIDTH>(scores, tiles.q + warp_row, tiles.k);
        await();
        fetch(tiles.k, a.K, tile + 1);

        auto each_score = [&](auto change) {
            int key = left + threadIdx.x % 4 * 2;
#pragma unroll
            for (int j = 0; j < KEYS / 8; j++)
                for (int e = 0; e < 4; e++)
                    change(scores[j][e], row + e / 2 * 8, key + 8 * j + e % 2);
        };
        each_score([&](float& s, int, int) { s *= scale; });
        if (left + KEYS - 1 > top)
            each_score([&](float& s, int query, int key) { s = key <= query ? s : -INFINITY; });
        softmax.add(scores, tiles.v);
    }

#pragma unroll
    for (int r = 0; r < 2; r++, row += 8) {
        float total = quad_sum(softmax.total[r]);
        if (gridDim.y == 1) {
            softmax.write(r, 1 / total, a.out, row);
        } else if (row < a.Q.rows) {
            int slot = (blockIdx.x * a.Q.rows + row) * gridDim.y + blockIdx.y;
            softmax.write(r, 1, Output{partials.sums + slot * WIDTH, 1, WIDTH, WIDTH}, 0);
            if (threadIdx.x % 4 == 0) partials.totals[slot] = {softmax.greatest[r], total};
        }
    }
}

// Merges the parts as the online softmax merges tiles. A thread has four columns of one query.
template <int WIDTH> __global__ void merge(Attention a, Partials partials, int parts) {
    int row = blockIdx.x * blockDim.y + threadIdx.y, col = 4 * threadIdx.x;
    if (row >= a.out.rows) return;
    int first = (blockIdx.y * a.out.rows + row) * parts;
    float greatest = -FLT_MAX, total = 0;
    Floats<4> sum = {};
#pragma unroll 4
    for (int slot = first; slot < first + parts; slot++) {
        float2 part = partials.totals[slot];
        Floats<4> values = reinterpret_cast<Floats<4>&>(partials.sums[slot * WIDTH + col]);
        float top = fmaxf(greatest, part.x);
        float fade = fast_exp2(greatest - top), weight = fast_exp2(part.x - top);
        greatest = top;
        total = total * fade + part.y * weight;
        for (int e = 0; e < 4; e++) sum.at[e] = sum.at[e] * fade + values.at[e] * weight;
    }
    for (float& x : sum.at) x /= total;
    a.out.data += blockIdx.y * a.q_step;
    store(a.out, row, col, sum);
}

static int multiprocessors() {
    int count;
    cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
    return count;
}

template <int WIDTH> void run(Attention a) {
    // Where there are too few tiles of queries to fill the GPU, blocks share out the keys too.
    int heads = a.heads, tiles = ceil_div(a.Q.rows, QUERIES);
    // The average tile sees half of them, so twice as many blocks fit.
    int room = 2 * BLOCKS_PER_SM * multiprocessors();
    int parts = max(1, min(room / (heads * tiles), ceil_div(a.K.rows, 256)));
    Partials partials = {};
    if (parts > 1) {
        int slots = heads * a.Q.rows * parts;
        cudaMalloc(&partials.sums, slots * (WIDTH * sizeof(float) + sizeof(float2)));
        partials.totals = reinterpret_cast<float2*>(partials.sums + slots * WIDTH);
    }
    launch(attend<WIDTH>, dim3(heads, parts, tiles), 32 * WARPS, sizeof(Tiles<WIDTH>), a, partials);
    if (parts > 1) {
        dim3 grid(ceil_div(a.Q.rows, 8), heads), block(WIDTH / 4, 8);
        merge<WIDTH><<<grid, block>>>(a, partials, parts);
        cudaFree(partials.sums);
    }
}

// ---- The block ----

__device__ float warp_sum(float x) {
    for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(~0u, x, step);
    return x;
}

constexpr int D = 512, HEADS = 8, KV_HEADS = 2, HEAD = 64, HIDDEN = 1408, NORM_ROWS = 4;
constexpr int KV = KV_HEADS * HEAD, QKV = D + 2 * KV;

// A warp holds a row in registers.
__global__ void rms_norm(const float* x, const float* scales, float* out, int rows) {
    int row = blockIdx.x * NORM_ROWS + threadIdx.y;
    if (row >= rows) return;
    auto chunk = [](auto* floats, int i) { return (Floats<4>*)floats + 32 * i + threadIdx.x; };
    Floats<4> z[D / 128], scale[D / 128];
    float squares = 0;
    for (int i = 0; i < D / 128; i++) z[i] = *chunk(x + row * D, i), scale[i] = *chunk(scales, i);
    for (auto& four : z)
        for (float value : four.at) squares += value * value;
    float factor = rsqrtf(warp_sum(squares) / D + 1e-5f);
    for (int i = 0; i < D / 128; i++) {
        for (int e = 0; e < 4; e++) z[i].at[e] *= factor * scale[i].at[e];
        *chunk(out + row * D, i) = z[i];
    }
}

// Every tile is as wide as a head, so a lane has both members of the pairs that RoPE turns.
constexpr int HALF = HEAD / 2;
using Heads = Tile<96, HEAD, 48>;
using Widening = Tile<96, HEAD, 48>;
using Narrowing = Tile<64, HEAD, 32>;

__device__ Floats<2> load_pair(const float* at) { return *reinterpret_cast<const Floats<2>*>(at); }

// Wq, Wk and Wv are one matrix.
__global__ void __launch_bounds__(Heads::THREADS)
project(Input x, const float* weights, const float* cos, const float* sin, Output qkv) {
    int top = blockIdx.x * Heads::ROWS, left = blockIdx.y * HEAD;
    Input w{weights + left * D, HEAD, D, D};
    Heads tile;
    tile.add_product(x.from(top, 0), w, w.from(HALF, 0));
    tile.each([&](int row, int col, Floats<2> low, Floats<2> high) {
        if (int token = top + row; token < x.rows && left < D + KV) {
            int angle = token * HALF + col;
            Floats<2> c = load_pair(cos + angle), s = load_pair(sin + angle);
            for (int e = 0; e < 2; e++) {
                float turned = c.at[e] * low.at[e] - s.at[e] * high.at[e];
                high.at[e] = s.at[e] * low.at[e] + c.at[e] * high.at[e];
                low.at[e] = turned;
            }
        }
        store(qkv, top + row, left + col, low);
        store(qkv, top + row, left + HALF + col, high);
    });
}

// One half of the tile is the gate, and the other the up projection, whose matrix follows.
__global__ void __launch_bounds__(Widening::THREADS)
widen(Input x, const float* weights, Output hidden) {
    int top = blockIdx.x * Widening::ROWS, left = blockIdx.y * HALF;
    Input w{weights, 2 * HIDDEN, D, D};
    Widening tile;
    tile.add_product(x.from(top, 0), w.from(left, 0), w.from(HIDDEN + left, 0));
    tile.each([&](int row, int col, Floats<2> gate, Floats<2> up) {
        for (int e = 0; e < 2; e++) up.at[e] *= __fdividef(gate.at[e], 1 + __expf(-gate.at[e]));
        store(hidden, top + row, left + col, up);
    });
}

__global__ void __launch_bounds__(Narrowing::THREADS)
add_projection(Input x, const float* weights, const float* residual, float* out) {
    int top = blockIdx.x * Narrowing::ROWS, left = blockIdx.y * HEAD;
    Input w{weights + left * x.cols, HEAD, x.cols, x.cols};
    Narrowing tile;
    tile.add_product(x.from(top, 0), w, w.from(HALF, 0));
    tile.each([&](int row, int col, Floats<2> low, Floats<2> high) {
        if (top + row >= x.rows) return;
        int at = (top + row) * D + left + col;
        Floats<2> old_low = load_pair(residual + at), old_high = load_pair(residual + at + HALF);
        for (int e = 0; e < 2; e++) low.at[e] += old_low.at[e], high.at[e] += old_high.at[e];
        reinterpret_cast<Floats<2>&>(out[at]) = low;
        reinterpret_cast<Floats<2>&>(out[at + HALF]) = high;
    });
}

template <class Product, class Kernel, class... Arguments>
void layer(Kernel kernel, int outputs, Input x, Arguments... arguments) {
    dim3 grid(ceil_div(x.rows, Product::ROWS), outputs / Product::COLS);
    launch(kernel, grid, Product::THREADS, Product::SHARED_BYTES, x, arguments...);
}

extern "C" void solve(const float* x, float* output, const float* weights, const float* cos,
                      const float* sin, int seq_len) {
    const float *rms1 = weights, *w_qkv = rms1 + D, *w_o = w_qkv + QKV * D, *rms2 = w_o + D * D;
    const float *w_gate_up = rms2 + D, *w_down = w_gate_up + 2 * HIDDEN * D;
    int n = seq_len;
    float* narrow;
    cudaMalloc(&narrow, sizeof(float) * n * (D + HIDDEN));
    float* wide = narrow + n * D;
    Input tokens{narrow, n, D, D};
    dim3 norm_grid(ceil_div(n, NORM_ROWS)), norm_block(32, NORM_ROWS);

    rms_norm<<<norm_grid, norm_block>>>(x, rms1, narrow, n);
    layer<Heads>(project, QKV, tokens, w_qkv, cos, sin, Output{wide, n, QKV, QKV});
    auto head = [&](int col) { return Input{wide + col, n, HEAD, QKV}; };
    run<HEAD>({head(0), head(D), head(D + KV), {narrow, n, HEAD, D}, HEADS, HEAD, HEAD,
               HEADS / KV_HEADS});
    layer<Narrowing>(add_projection, D, tokens, w_o, x, output);

    rms_norm<<<norm_grid, norm_block>>>(output, rms2, narrow, n);
    layer<Widening>(widen, 2 * HIDDEN, tokens, w_gate_up, Output{wide, n, HIDDEN, HIDDEN});
    layer<Narrowing>(add_projection, D, Input{wide, n, HIDDEN, HIDDEN}, w_down, output, output);
    cudaFree(narrow);
}
