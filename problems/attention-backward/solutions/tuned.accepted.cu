// Five matrix products in two launches, with one pass along the rows between them. At these sizes
// it is cheaper to store P and dS than to compute them twice, as a fused kernel must.
//
// The products run on tensor cores, at the accuracy of floats: each operand is split into a high
// and a low TF32 number, and three of the four products of those parts are added.
#include <cuda_pipeline.h>

// Only the data-centre GPUs have the shared memory for deep slices.
constexpr int ARCHITECTURES[] = {__CUDA_ARCH_LIST__}, ARCHITECTURE = ARCHITECTURES[0];
constexpr int DEPTH = ARCHITECTURE % 100 == 0 && ARCHITECTURE <= 1000 ? 32 : 16, STAGES = 3;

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

// Which operand is stored transposed: the product is a b, a' b or a b'.
enum Transposed { NEITHER, LEFT, RIGHT };

// A block's tile of a product, in registers. Each warp has WARP_ROWS x 32 of it.
template <int TILE_ROWS, int TILE_COLS, int WARP_ROWS, Transposed TRANSPOSED> struct Tile {
    static constexpr int ROWS = TILE_ROWS, COLS = TILE_COLS;
    static constexpr int THREADS = ROWS / WARP_ROWS * COLS, DOWN = WARP_ROWS / 16;

    // The padding spreads each load of fragments over all the banks.
    struct Slice {
        float a[TRANSPOSED == LEFT ? DEPTH : ROWS][TRANSPOSED == LEFT ? ROWS + 8 : DEPTH + 4];
        float b[TRANSPOSED == RIGHT ? COLS : DEPTH][TRANSPOSED == RIGHT ? DEPTH + 4 : COLS + 8];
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
            if constexpr (TRANSPOSED == RIGHT) {
                load_right(b, slice.b + x, k);
                load_right(b + 2, slice.b + x + 16, k);
            } else {
                load_across(b, &slice.b[k + t][x + 4 * g], &slice.b[k + t + 4][x + 4 * g]);
            }
#pragma unroll
            for (int i = 0; i < DOWN; i++) {
                Fragment<4> a;
                if constexpr (TRANSPOSED == LEFT)
                    for (int e = 0; e < 4; e++)
                        a.set(e, slice.a[k + t + e / 2 * 4][y + 16 * i + g + e % 2 * 8]);
                else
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
        int count = ceil_div(TRANSPOSED == LEFT ? a.rows : a.cols, DEPTH);
        auto fetch = [&](int s) {
            if (s < count) {
                Slice& to = slices[s % STAGES];
                int k = s * DEPTH;
                if constexpr (TRANSPOSED == LEFT)
                    copy_corner<DEPTH, ROWS, THREADS>(to.a, a.from(k, 0));
                else
                    copy_corner<ROWS, DEPTH, THREADS>(to.a, a.from(0, k));
                if constexpr (TRANSPOSED == RIGHT)
                    copy_corner<COLS, DEPTH, THREADS>(to.b, b.from(0, k));
                else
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
            auto pair = [&](int j) { return Floats<2>{s[j][first], s[j][first + 1]}; };
            if constexpr (TRANSPOSED == RIGHT) {
#pragma unroll
                for (int j = 0; j < 4; j++) visit(row, x + 8 * j + 2 * t, pair(j));
            } else {
                visit(row, x + 8 * t, run(first));
                visit(row, x + 8 * t + 4, run(first + 1));
            }
        }
    }
};

// A kernel has to ask before it may have more than 48 KiB of shared memory.
template <class Kernel, class... Arguments>
void launch(Kernel kernel, dim3 grid, int threads, int shared_bytes, Arguments... arguments) {
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
    kernel<<<grid, threads, shared_bytes>>>(arguments...);
}

__device__ float warp_sum(float x) {
    for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(~0u, x, step);
    return x;
}

using Scores = Tile<128, 64, 32, RIGHT>;
template <Transposed TRANSPOSED> using Gradient = Tile<64, 128, 32, TRANSPOSED>;

struct Product {
    Input a, b;
    Output c;
};

// Q K' and dO V'.
__global__ void __launch_bounds__(Scores::THREADS, 2) score(Product first, Product second) {
    Product p = blockIdx.z == 0 ? first : second;
    int top = blockIdx.y * Scores::ROWS, left = blockIdx.x * Scores::COLS;
    Scores tile;
    tile.add_product(p.a.from(top, 0), p.b.from(left, 0));
    tile.each([&](int row, int col, auto values) { store(p.c, top + row, left + col, values); });
}

constexpr int ROW_THREADS = 256, MAX_KEYS = 4096, CHUNKS = MAX_KEYS / (4 * ROW_THREADS);

// A block holds a row of each in registers, and turns scores into P and dP into dS / sqrt(d). The
// statement's bounds keep scores within 46 of zero, so their exponentials need no shift.
__global__ void __launch_bounds__(ROW_THREADS)
softmax_backward(Floats<4>* scores, Floats<4>* slopes, int N, float scale) {
    __shared__ float2 warp_sums[ROW_THREADS / 32];
    scores += blockIdx.x * ceil_div(N, 4), slopes += blockIdx.x * ceil_div(N, 4);
    Floats<4> p[CHUNKS] = {}, dp[CHUNKS] = {};
#pragma unroll
    for (int i = 0; i < CHUNKS; i++)
        if (int at = i * ROW_THREADS + threadIdx.x; 4 * at < N)
            p[i] = scores[at], dp[i] = slopes[at];

    float total = 0, delta = 0;
#pragma unroll
    for (int i = 0; i < CHUNKS; i++)
        for (int e = 0; e < 4; e++) {
            bool inside = 4 * (i * ROW_THREADS + threadIdx.x) + e < N;
            p[i].at[e] = inside ? __expf(p[i].at[e] * scale) : 0;
            total += p[i].at[e];
        }
    auto block_sum = [&](float x, float float2::*slot) {
        x = warp_sum(x);
        if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32].*slot = x;
        __syncthreads();
        x = 0;
        for (float2& sums : warp_sums) x += sums.*slot;
        return x;
    };
    float share = 1 / block_sum(total, &float2::x);
#pragma unroll
    for (int i = 0; i < CHUNKS; i++)
        for (int e = 0; e < 4; e++) delta += (p[i].at[e] *= share) * dp[i].at[e];
    delta = block_sum(delta, &float2::y);

#pragma unroll
    for (int i = 0; i < CHUNKS; i++) {
        for (int e = 0; e < 4; e++) dp[i].at[e] = p[i].at[e] * (dp[i].at[e] - delta) * scale;
        if (int at = i * ROW_THREADS + threadIdx.x; 4 * at < N)
            scores[at] = p[i], slopes[at] = dp[i];
    }
}

// The gradients have few tiles and long inner dimensions, so blocks take runs of those too.
constexpr int RUN = 512, TILE_ROWS = Gradient<LEFT>::ROWS, THREADS = Gradient<LEFT>::THREADS;

__host__ __device__ int blocks_for(Product p) {
    return ceil_div(p.c.rows, TILE_ROWS) * ceil_div(p.b.rows, RUN);
}

template <Transposed TRANSPOSED> __device__ void add_run(Product p, int block) {
    int runs = ceil_div(p.b.rows, RUN), top = block / runs * TILE_ROWS, first = block % runs * RUN;
    Input a = TRANSPOSED == LEFT ? p.a.from(first, top) : p.a.from(top, first);
    int& length = TRANSPOSED == LEFT ? a.rows : a.cols;
    length = min(length, RUN);
    Gradient<TRANSPOSED> tile;
    tile.add_product(a, p.b.from(first, 0));
    Output out = p.c.from(top, 0);
    tile.each([&](int row, int col, Floats<4> x) {
#if __CUDA_ARCH__ >= 900
        if (out.aligned() && out.has(row, col)) {
            atomicAdd(reinterpret_cast<float4*>(out.at(row, col)), reinterpret_cast<float4&>(x));
            return;
        }
#endif
        for (int e = 0; e < 4; e++)
            if (out.has(row, col + e)) atomicAdd(out.at(row, col + e), x.at[e]);
    });
}

__global__ void __launch_bounds__(THREADS, 2) gradients(Product dQ, Product dK, Product dV) {
    int block = int(blockIdx.x) - blocks_for(dQ), each = blocks_for(dK);
    if (block < 0) add_run<NEITHER>(dQ, blockIdx.x);
    else add_run<LEFT>(block < each ? dK : dV, block % each);
}

extern "C" void solve(const float* Q, const float* K, const float* V, const float* dO, float* dQ,
                      float* dK, float* dV, int M, int N, int d) {
    // Rows are padded to 16 bytes, and the first launch fills the padding with zeros.
    int pitch = ceil_div(N, 4) * 4;
    float* P;
    cudaMalloc(&P, sizeof(float) * 2 * M * pitch);
    float* dS = P + M * pitch;
    cudaMemset(dQ, 0, sizeof(float) * M * d);
    cudaMemset(dK, 0, sizeof(float) * N * d);
    cudaMemset(dV, 0, sizeof(float) * N * d);

    Input q{Q, M, d, d}, k{K, N, d, d}, v{V, N, d, d}, d_out{dO, M, d, d};
    dim3 grid(ceil_div(N, Scores::COLS), ceil_div(M, Scores::ROWS), 2);
    launch(score, grid, Scores::THREADS, Scores::SHARED_BYTES, Product{q, k, {P, M, pitch, pitch}},
           Product{d_out, v, {dS, M, pitch, pitch}});
    softmax_backward<<<M, ROW_THREADS>>>((Floats<4>*)P, (Floats<4>*)dS, N, 1 / sqrtf(d));

    Input p{P, M, pitch, pitch}, ds{dS, M, pitch, pitch};
    Product for_q{ds, k, {dQ, M, d, d}}, for_k{ds, q, {dK, N, d, d}};
    Product for_v{p, d_out, {dV, N, d, d}};
    launch(gradients, blocks_for(for_q) + 2 * blocks_for(for_k), THREADS,
           max(Gradient<LEFT>::SHARED_BYTES, Gradient<NEITHER>::SHARED_BYTES), for_q, for_k, for_v);
    cudaFree(P);
}
