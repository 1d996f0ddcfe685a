// The direct form within each chunk of tokens, and a d x d state for everything before it, which
// makes the work linear in the length. Every power of gamma has an exponent of 0 or more.
//
// The products run on tensor cores, at the accuracy of floats: each operand is split into a high
// and a low TF32 number, and three of the four products of those parts are added.
#include <cuda_pipeline.h>
#include <type_traits>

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
    // change(chunk, row, col) may alter each four elements of `a`, in the thread that copied them.
    template <class Change = std::nullptr_t>
    __device__ void add_product(Input a, Input b, Change change = nullptr) {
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
            if constexpr (!std::is_null_pointer_v<Change>) {
                constexpr bool ACROSS = TRANSPOSED == LEFT;
                constexpr int HEIGHT = ACROSS ? DEPTH : ROWS, WIDTH = ACROSS ? ROWS : DEPTH;
                each_chunk<HEIGHT, WIDTH, THREADS>([&](int r, int c) {
                    auto& chunk = reinterpret_cast<Floats<4>&>(slices[s % STAGES].a[r][c]);
                    chunk = change(chunk, ACROSS ? s * DEPTH + r : r, ACROSS ? c : s * DEPTH + c);
                });
            }
            __syncthreads();
            fetch(s + STAGES - 1); // over slice s - 1, which every warp has now left
            add_slice(slices[s % STAGES]);
        }
        __syncthreads(); // the slices are free for another product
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

constexpr int CHUNK = 64, WIDTH = 128, STATE = WIDTH * WIDTH;
using Scores = Tile<CHUNK, CHUNK, 16, RIGHT>;
using Update = Tile<WIDTH / 2, WIDTH, 32, LEFT>;
using Result = Tile<CHUNK, WIDTH / 2, 16, NEITHER>;
constexpr int THREADS = Scores::THREADS;
static_assert(Update::THREADS == THREADS && Result::THREADS == THREADS);

// gamma^i / sqrt(d).
struct Decay {
    float after[CHUNK + 1];
};

__device__ Input chunk_of(Input tokens) {
    tokens = tokens.from(blockIdx.x * CHUNK, 0);
    tokens.rows = min(tokens.rows, CHUNK);
    return tokens;
}

// Two blocks find what a chunk adds to the state, as its last token sees it, and a third finds the
// weights among its own tokens.
__global__ void __launch_bounds__(THREADS, 2)
summarise(Input Q, Input K, Input V, float* states, float* weights,
          const __grid_constant__ Decay decay) {
    Q = chunk_of(Q), K = chunk_of(K), V = chunk_of(V);
    if (blockIdx.y < 2) {
        int top = blockIdx.y * Update::ROWS;
        Update tile;
        tile.add_product(K.from(0, top), V, [&](Floats<4> key, int token, int) {
            for (float& x : key.at) x *= decay.after[CHUNK - 1 - token];
            return key;
        });
        Output out{states + blockIdx.x * STATE, WIDTH, WIDTH, WIDTH};
        tile.each([&](int row, int col, auto values) { store(out, top + row, col, values); });
        return;
    }
    Scores tile;
    tile.add_product(Q, K);
    Output out{weights + blockIdx.x * CHUNK * CHUNK, CHUNK, CHUNK, CHUNK};
    tile.each([&](int n, int m, auto scores) {
        for (int e = 0; e < 2; e++) scores.at[e] *= m + e <= n ? decay.after[n - m - e] : 0;
        store(out, n, m, scores);
    });
}

// Replaces what each chunk adds by the state that it starts from. A thread has one element, and
// loads many chunks' worth at once, since only the arithmetic is serial.
__global__ void carry(float* states, int chunks, float fade) {
    constexpr int AT_ONCE = 32;
    float* element = states + blockIdx.x * blockDim.x + threadIdx.x;
    float state = 0, added[AT_ONCE];
    for (int first = 0; first < chunks; first += AT_ONCE, element += AT_ONCE * STATE) {
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++) added[i] = first + i < chunks ? element[i * STATE] : 0;
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++) {
            if (first + i < chunks) element[i * STATE] = state;
            state = state * fade + added[i];
        }
    }
}

__global__ void __launch_bounds__(THREADS, 2)
combine(Input Q, Input V, const float* states, const float* weights, Output out, float root_d,
        const __grid_constant__ Decay decay) {
    int top = blockIdx.x * CHUNK, left = blockIdx.y * Result::COLS;
    Input state{states + blockIdx.x * STATE, WIDTH, WIDTH, WIDTH};
    Result tile;
    tile.add_product(chunk_of(Q), state.from(0, left), [&](Floats<4> query, int token, int) {
        for (float& x : query.at) x *= decay.after[token + 1] * root_d; // the state has 1 / sqrt(d)
        return query;
    });
    tile.add_product(Input{weights + top * CHUNK, CHUNK, CHUNK, CHUNK}, chunk_of(V).from(0, left));
    tile.each([&](int row, int col, auto values) { store(out, top + row, left + col, values); });
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int seq_len,
                      int d_model, float gamma) {
    int chunks = ceil_div(seq_len, CHUNK), d = d_model;
    Decay decay;
    for (int i = 0; i <= CHUNK; i++) decay.after[i] = pow(double(gamma), i) / sqrt(d);
    float* states;
    cudaMalloc(&states, sizeof(float) * chunks * (STATE + CHUNK * CHUNK));
    float* weights = states + chunks * STATE;
    Input queries{Q, seq_len, d, d}, keys{K, seq_len, d, d}, values{V, seq_len, d, d};

    launch(summarise, dim3(chunks, 3), THREADS, max(Update::SHARED_BYTES, Scores::SHARED_BYTES),
           queries, keys, values, states, weights, decay);
    carry<<<STATE / 128, 128>>>(states, chunks, pow(double(gamma), CHUNK));
    launch(combine, dim3(chunks, ceil_div(d, Result::COLS)), THREADS, Result::SHARED_BYTES, queries,
           values, states, weights, Output{output, seq_len, d, d}, sqrtf(d), decay);
    cudaFree(states);
}
