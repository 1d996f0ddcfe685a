// One launch for the whole batch: a block for each tile of each product.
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

// Four right operands, from two rows that run across it. Taking every fourth column for each
// operand makes the loads 16 bytes wide, and leaves a lane with sums that are neighbours.
__device__ void load_across(Fragment<2> (&b)[4], const float* first, const float* second) {
    Floats<4> rows[] = {*reinterpret_cast<const Floats<4>*>(first),
                        *reinterpret_cast<const Floats<4>*>(second)};
    for (int j = 0; j < 4; j++)
        for (int k = 0; k < 2; k++) b[j].set(k, rows[k].at[j]);
}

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

using Product = Tile<128, 64, 64>;

__global__ void __launch_bounds__(Product::THREADS)
multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int top = blockIdx.y * Product::ROWS, left = blockIdx.x * Product::COLS, b = blockIdx.z;
    Product tile;
    tile.add_product(Input{A + b * M * K, M, K, K}.from(top, 0),
                     Input{B + b * K * N, K, N, N}.from(0, left));
    Output out = Output{C + b * M * N, M, N, N}.from(top, left);
    tile.each([&](int row, int col, auto values) { store(out, row, col, values); });
}

extern "C" void solve(const float* A, const float* B, float* C, int BATCH, int M, int N, int K) {
    dim3 grid(ceil_div(N, Product::COLS), ceil_div(M, Product::ROWS), BATCH);
    launch(multiply, grid, Product::THREADS, Product::SHARED_BYTES, A, B, C, M, N, K);
}
