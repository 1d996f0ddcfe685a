// Two layer norms, four matrix products and fused attention. Biases, GELU and the residual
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
template <int TILE_ROWS, int TILE_COLS, int WARP_ROWS> struct Tile {
    static constexpr int ROWS = TILE_ROWS, COLS = TILE_COLS;
    static constexpr int THREADS = ROWS / WARP_ROWS * COLS, DOWN = WARP_ROWS / 16;

    // The padding spreads each load of fragments over all the banks.
    struct Slice {
        float a[ROWS][DEPTH + 4];
        float b[DEPTH][COLS + 8];
    };
    static constexpr int SHARED_BYTES = STAGES * sizeof(Slice);

    int g = threadIdx.x % 32 / 4, t = threadIdx.x % 4;
    int y = threadIdx.x / COLS * WARP_ROWS, x = threadIdx.x % COLS / 32 * 32;
    float sums[DOWN][4][4] = {};

    // Tensor cores round their sums towards zero, which would add up to a bias over a long row.
    // So each slice starts from nothing, and an ordinary addition takes it into the total.
    __device__ void add_slice(const Slice& slice) {
        float part[DOWN][4][4] = {};
#pragma unroll
        for (int k = 0; k < DEPTH; k += 8) {
            Fragment<2> b[4];
            load_across(b, &slice.b[k + t][x + 4 * g], &slice.b[k + t + 4][x + 4 * g]);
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

    // Adds the top left corner of a product, with the next slices always on their way.
    __device__ void add_product(Input a, Input b) {
        extern __shared__ float4 memory[];
        Slice* slices = reinterpret_cast<Slice*>(memory);
        int count = ceil_div(a.cols, DEPTH);
        auto fetch = [&](int s) {
            if (s < count) {
                Slice& to = slices[s % STAGES];
                int k = s * DEPTH;
                copy_corner<ROWS, DEPTH, THREADS>(to.a, a.from(0, k));
                copy_corner<DEPTH, COLS, THREADS>(to.b, b.from(k, 0));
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

    // Calls visit(row, col, values) for each run of neighbours that the lane holds.
    template <class Visit> __device__ void each(Visit visit) const {
#pragma unroll
        for (int i = 0; i < 2 * DOWN; i++) {
            auto& s = sums[i / 2];
            int row = y + 8 * i + g, first = i % 2 * 2;
            auto run = [&](int e) { return Floats<4>{s[0][e], s[1][e], s[2][e], s[3][e]}; };
            visit(row, x + 8 * t, run(first));
            visit(row, x + 8 * t + 4, run(first + 1));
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
    a.K.data += head * a.kv_step, a.V.data += head * a.kv_step;
    a.out.data += head * a.q_step;
    int top = blockIdx.z * QUERIES;
    int warp_row = threadIdx.x / 32 * 16, row = top + warp_row + threadIdx.x % 32 / 4;
    float scale = M_LOG2E / sqrtf(a.Q.cols);

    int count = ceil_div(a.K.rows, KEYS);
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
        if (left + KEYS > a.K.rows)
            each_score([&](float& s, int, int key) { s = key < a.K.rows ? s : -INFINITY; });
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
    int room = BLOCKS_PER_SM * multiprocessors();
    int parts = max(1, min(room / (heads * tiles), ceil_div(a.K.rows, 64)));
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

constexpr int D = 768, HEADS = 12, HEAD = 64, HIDDEN = 3072, NORM_ROWS = 4;

// A warp holds a row in registers. The shifts follow the scales.
__global__ void layer_norm(const float* x, const float* scales, float* out, int rows) {
    int row = blockIdx.x * NORM_ROWS + threadIdx.y;
    if (row >= rows) return;
    auto chunk = [](auto* floats, int i) { return (Floats<4>*)floats + 32 * i + threadIdx.x; };
    Floats<4> z[D / 128];
    float sum = 0, squares = 0;
    for (int i = 0; i < D / 128; i++) z[i] = *chunk(x + row * D, i);
    for (auto& four : z)
        for (float value : four.at) sum += value;
    float mean = warp_sum(sum) / D;
    for (auto& four : z)
        for (float& value : four.at) value -= mean, squares += value * value;
    float factor = rsqrtf(warp_sum(squares) / D + 1e-5f);
    for (int i = 0; i < D / 128; i++) {
        Floats<4> scale = *chunk(scales, i), shift = *chunk(scales + D, i);
        for (int e = 0; e < 4; e++) z[i].at[e] = z[i].at[e] * factor * scale.at[e] + shift.at[e];
    }
    for (int i = 0; i < D / 128; i++) *chunk(out + row * D, i) = z[i];
}

// (1 + tanh(u)) / 2 is the logistic function of 2 u.
__device__ float gelu(float z) {
    return __fdividef(z, 1 + __expf(-1.5957691216f * (z + 0.044715f * z * z * z)));
}

// With 1,024 tokens, every product then has a whole number of tiles for 132 multiprocessors.
using Product = Tile<96, 64, 48>;

enum Ending { NOTHING, GELU, RESIDUAL };

// The biases follow the matrix.
template <int INPUTS, int OUTPUTS, Ending ENDING>
__global__ void __launch_bounds__(Product::THREADS)
dense(const float* x, const float* weights, const float* residual, float* out, int rows) {
    int top = blockIdx.x * Product::ROWS, left = blockIdx.y * Product::COLS;
    Product tile;
    tile.add_product(Input{x, rows, INPUTS, INPUTS}.from(top, 0),
                     Input{weights, INPUTS, OUTPUTS, OUTPUTS}.from(0, left));
    tile.each([&](int row, int col, Floats<4> z) {
        if (top + row >= rows) return;
        int at = (top + row) * OUTPUTS + left + col;
        auto bias = reinterpret_cast<const Floats<4>&>(weights[INPUTS * OUTPUTS + left + col]);
        Floats<4> old = {};
        if (ENDING == RESIDUAL) old = reinterpret_cast<const Floats<4>&>(residual[at]);
        for (int e = 0; e < 4; e++) {
            z.at[e] += bias.at[e];
            z.at[e] = ENDING == GELU ? gelu(z.at[e]) : z.at[e] + old.at[e];
        }
        reinterpret_cast<Floats<4>&>(out[at]) = z;
    });
}

template <int INPUTS, int OUTPUTS, Ending ENDING>
void layer(const float* x, const float* weights, const float* residual, float* out, int rows) {
    dim3 grid(ceil_div(rows, Product::ROWS), OUTPUTS / Product::COLS);
    launch(dense<INPUTS, OUTPUTS, ENDING>, grid, Product::THREADS, Product::SHARED_BYTES, x,
           weights, residual, out, rows);
}

extern "C" void solve(const float* x, float* output, const float* weights, int seq_len) {
    const float *ln1 = weights, *w_qkv = ln1 + 2 * D, *w_attn = w_qkv + (D + 1) * 3 * D;
    const float *ln2 = w_attn + (D + 1) * D, *w_fc = ln2 + 2 * D, *w_proj = w_fc + (D + 1) * HIDDEN;
    int n = seq_len;
    float* narrow;
    cudaMalloc(&narrow, sizeof(float) * n * (D + HIDDEN));
    float* wide = narrow + n * D;
    dim3 norm_grid(ceil_div(n, NORM_ROWS)), norm_block(32, NORM_ROWS);

    layer_norm<<<norm_grid, norm_block>>>(x, ln1, narrow, n);
    layer<D, 3 * D, NOTHING>(narrow, w_qkv, nullptr, wide, n);
    auto head = [&](int col) { return Input{wide + col, n, HEAD, 3 * D}; };
    run<HEAD>({head(0), head(D), head(2 * D), {narrow, n, HEAD, D}, HEADS, HEAD, HEAD});
    layer<D, D, RESIDUAL>(narrow, w_attn, x, output, n);

    layer_norm<<<norm_grid, norm_block>>>(output, ln2, narrow, n);
    layer<D, HIDDEN, GELU>(narrow, w_fc, nullptr, wide, n);
    layer<HIDDEN, D, RESIDUAL>(wide, w_proj, output, output, n);
    cudaFree(narrow);
}
