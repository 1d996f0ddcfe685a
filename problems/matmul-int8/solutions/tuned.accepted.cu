// Tensor cores multiply the raw bytes, and the zero points come in afterwards, as a term for each
// row and one for each column. They want both inputs to run along K, so B is transposed first.
//
// A block stays on its multiprocessor and takes one tile of the result after another. cp.async
// keeps a ring of slices full. On Hopper, wgmma multiplies them straight out of shared memory;
// elsewhere, and on the emulator, ldmatrix and mma.sync do the same from the same layout.
#include <cuda_pipeline.h>
#include <stdint.h>

// The tile and the ring are as large as the GPU's shared memory allows.
constexpr int ARCHITECTURES[] = {__CUDA_ARCH_LIST__}, ARCHITECTURE = ARCHITECTURES[0];
constexpr int TILE_ROWS = 128, TILE_COLS = ARCHITECTURE < 800 ? 128 : 256, THREADS = 256;
constexpr int STAGES = ARCHITECTURE == 900 ? 4 : ARCHITECTURE == 800 ? 3 : 2;
constexpr int DEPTH = 128, SUMS = TILE_ROWS * TILE_COLS / THREADS;
using Sum = int;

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

// Rows of 128 bytes, in chunks of 16. Each row shuffles its chunks in its own way, which puts the
// eight rows that a fragment needs in different banks. wgmma calls this the 128-byte swizzle.
template <int HEIGHT> struct Part {
    uint4 chunks[HEIGHT][8];

    __device__ uint4* at(int row, int chunk) { return &chunks[row][chunk ^ (row & 7)]; }

    // Starts to copy a matrix from (top, left) on, with zeros outside it. Rows are whole chunks.
    template <class T>
    __device__ void copy(const T* matrix, int top, int left, int rows, int cols) {
        int first = threadIdx.x / 8, chunk = threadIdx.x % 8;
        top += first, left += chunk * (16 / sizeof(T));
        const T* from = matrix + top * cols + left;
        int rows_left = left < cols ? rows - top : 0;
#pragma unroll
        for (int r = 0; r < HEIGHT; r += THREADS / 8)
            copy_async(at(first, chunk) + 8 * r, from + r * cols, r < rows_left);
    }
};

struct Slice {
    Part<TILE_ROWS> a;
    Part<TILE_COLS> b;
};

// ---- mma.sync: a warp has 64 rows and a quarter of the columns ----

// Each lane names one 16-byte row of one of four matrices, and gets its share of all four.
__device__ void load_fragments(unsigned (&f)[4], const void* row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(f[0]), "=r"(f[1]), "=r"(f[2]), "=r"(f[3]) : "r"(address(row)) : "memory");
}

// Adds a 16 x 8 x 32 product.
__device__ void mma(int* sum, const unsigned (&a)[4], unsigned b0, unsigned b1) {
#if __CUDA_ARCH__ < 800
    // Turing's instruction has half the rows, and goes half as far.
    for (int i = 0; i < 4; i++)
        asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+r"(sum[i % 2 * 2]), "+r"(sum[i % 2 * 2 + 1]) : "r"(a[i]), "r"(i / 2 ? b1 : b0));
#else
    asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+r"(sum[0]), "+r"(sum[1]), "+r"(sum[2]), "+r"(sum[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
#endif
}

struct Warps {
    static constexpr int ACROSS = TILE_COLS / 32, IN_FLIGHT = 0;

    // Where the thread's nth four sums belong: a 16 x 8 piece of the tile.
    static __device__ int row(int n) { return threadIdx.x / 128 * 64 + n / ACROSS * 16; }
    static __device__ int col(int n) { return (threadIdx.x / 32 % 4 * ACROSS + n % ACROSS) * 8; }

    template <class Fetch>
    static __device__ void add(Sum (&sums)[SUMS], Slice& slice, Fetch fetch) {
        fetch();
        int r = threadIdx.x % 16, c = threadIdx.x / 16 % 2;
#pragma unroll
        for (int step = 0; step < 4; step++) {
            unsigned a[4][4], b[4];
#pragma unroll
            for (int i = 0; i < 4; i++)
                load_fragments(a[i], slice.a.at(row(i * ACROSS) + r, 2 * step + c));
#pragma unroll
            for (int j = 0; j < ACROSS; j += 2) {
                load_fragments(b, slice.b.at(col(j) + r, 2 * step + c));
#pragma unroll
                for (int i = 0; i < 4; i++)
                    for (int n = 0; n < 2; n++)
                        mma(&sums[4 * (i * ACROSS + j + n)], a[i], b[n], b[n + 2]);
            }
        }
    }

    static __device__ void finish(Sum (&)[SUMS]) {}
};

// ---- wgmma: each of two warpgroups has 64 rows and all the columns ----

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

// A swizzled matrix, as wgmma wants it described: groups of 8 rows lie 1,024 bytes apart.
__device__ unsigned long long describe(const void* start) {
    constexpr unsigned long long SWIZZLE_128 = 1, ROW_STRIDE = 1024;
    return SWIZZLE_128 << 62 | ROW_STRIDE >> 4 << 32 | (address(start) & 0x3FFFF) >> 4;
}

#define SUMS_4(i) "+r"(sums[i]), "+r"(sums[i + 1]), "+r"(sums[i + 2]), "+r"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16(i + 16), SUMS_16(i + 32), SUMS_16(i + 48)
#define FIVE(t, a, b, c, d, e) "%" #t #a ",%" #t #b ",%" #t #c ",%" #t #d ",%" #t #e ","
#define TEN(t) FIVE(t, 0, 1, 2, 3, 4) FIVE(t, 5, 6, 7, 8, 9)
#define ALL_128 TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) \
    TEN(11) "%120,%121,%122,%123,%124,%125,%126,%127"

struct Warpgroups {
    static constexpr int IN_FLIGHT = 1; // add returns while its slice is still being read

    static __device__ int row(int) { return threadIdx.x / 32 * 16; }
    static __device__ int col(int n) { return 8 * n; }

    template <class Fetch>
    static __device__ void add(Sum (&sums)[SUMS], Slice& slice, Fetch fetch) {
        auto a = describe(slice.a.chunks[threadIdx.x / 128 * 64]), b = describe(&slice.b);
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
        for (int step = 0; step < 4; step++) // a description counts in chunks
            asm volatile("wgmma.mma_async.sync.aligned.m64n256k32.s32.s8.s8 {" ALL_128 "},"
                         " %128, %129, 1;"
                         : SUMS_64(0), SUMS_64(64) : "l"(a + 2 * step), "l"(b + 2 * step));
        asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
        fetch();
        asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
    }

    static __device__ void finish(Sum (&sums)[SUMS]) {
        asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS_64(0), SUMS_64(64) :: "memory");
    }
};

#else
struct Warpgroups : Warps {};
#endif

// ---- The kernel ----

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

// Stores those of 8 neighbours that are inside a row, in one instruction where it can.
__device__ void store(int8_t* row, int col, int cols, const unsigned (&pairs)[4]) {
    if (cols % 8 == 0) {
        uint2 bytes = {pairs[0] | pairs[1] << 16, pairs[2] | pairs[3] << 16};
        if (col < cols) *reinterpret_cast<uint2*>(row + col) = bytes;
        return;
    }
#pragma unroll
    for (int e = 0; e < 8; e++)
        if (col + e < cols) row[col + e] = pairs[e / 2] >> e % 2 * 8;
}

struct Problem {
    const int8_t *A, *B; // B is transposed
    const int *row_terms, *col_terms;
    int8_t* C;
    int M, N, K;
    float scale;
    int zero;

    __device__ unsigned quantise(int sum) const {
        // Adding 1.5 * 2^23 rounds to a whole number, and leaves that in the lowest bits.
        float clamped = fminf(fmaxf(sum * scale + zero, -128), 127);
        return __float_as_uint(clamped + 12582912.0f) & 0xFF;
    }
};

struct Tile {
    int top, left;

    __device__ Tile(const Problem& p, int index) {
        int across = ceil_div(p.N, TILE_COLS);
        top = index / across * TILE_ROWS, left = index % across * TILE_COLS;
    }
    __device__ void copy(const Problem& p, Slice& slice, int k) const {
        slice.a.copy(p.A, top, k, p.M, p.K);
        slice.b.copy(p.B, left, k, p.N, p.K);
    }
};

template <class Cores>
__global__ void __launch_bounds__(THREADS, 1) multiply(Problem p, int tiles) {
    extern __shared__ __align__(1024) uint4 memory[];
    Slice* slices = reinterpret_cast<Slice*>(memory);
    constexpr int AHEAD = STAGES - 1 - Cores::IN_FLIGHT;
    int count = ceil_div(p.K, DEPTH);

    // The copies run AHEAD slices in front of the products, and straight on into the next tile.
    int next_tile = blockIdx.x, next_slice = 0;
    unsigned fetched = 0, used = 0;
    Tile next(p, next_tile);
    auto fetch = [&] {
        if (next_tile < tiles) next.copy(p, slices[fetched++ % STAGES], next_slice * DEPTH);
        __pipeline_commit();
        if (++next_slice == count) next = Tile(p, next_tile += gridDim.x), next_slice = 0;
    };
    for (int s = 0; s < AHEAD; s++) fetch();

    for (int index = blockIdx.x; index < tiles; index += gridDim.x) {
        Sum sums[SUMS] = {};
        for (int s = 0; s < count; s++) {
            __pipeline_wait_prior(AHEAD - 1);
#if __CUDA_ARCH__ == 900
            asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); // for wgmma to see it
#endif
            __syncthreads(); // this slice is whole, and the one that fetch overwrites is done with
            Cores::add(sums, slices[used++ % STAGES], fetch);
        }
        Cores::finish(sums);

        Tile tile(p, index);
#pragma unroll
        for (int n = 0; n < SUMS / 4; n += 4) {
            int left = tile.left + Cores::col(n), t = threadIdx.x % 4;
            int2 col_terms[4];
            for (int j = 0; j < 4; j++) col_terms[j] = __ldg((int2*)&p.col_terms[left + 8 * j] + t);
#pragma unroll
            for (int r = 0; r < 2; r++) {
                int row = tile.top + Cores::row(n) + 8 * r + threadIdx.x % 32 / 4;
                int row_term = __ldg(p.row_terms + min(row, p.M - 1));
                unsigned pairs[4];
                for (int j = 0; j < 4; j++) {
                    Sum* pair = &sums[4 * (n + j) + 2 * r];
                    pairs[j] = p.quantise(pair[0] + row_term + col_terms[j].x) |
                               p.quantise(pair[1] + row_term + col_terms[j].y) << 8;
                }
                transpose_quad(pairs);
                if (row < p.M) store(p.C + row * p.N, left + 8 * t, p.N, pairs);
            }
        }
    }
}

static void run(Problem p) {
    // The emulator has Hopper's number, but neither its clusters nor its wgmma.
    int clusters, multiprocessors;
    cudaDeviceGetAttribute(&clusters, cudaDevAttrClusterLaunch, 0);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    auto kernel = clusters ? multiply<Warpgroups> : multiply<Warps>;
    int tiles = ceil_div(p.M, TILE_ROWS) * ceil_div(p.N, TILE_COLS);
    int bytes = STAGES * sizeof(Slice);
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    kernel<<<min(tiles, multiprocessors), THREADS, bytes>>>(p, tiles);
}

// ---- Preparing the inputs ----

// A block transposes 128 x 128 bytes. Each thread turns 4 x 4 of them at a time, in registers.
constexpr int SIDE = 128;
__global__ void transpose(const int8_t* __restrict__ B, int8_t* out, int K, int N, int in_pitch,
                          int out_pitch) {
    __shared__ unsigned words[4][SIDE / 4][SIDE / 4 + 1];
    int top = blockIdx.y * SIDE, left = blockIdx.x * SIDE, lane = threadIdx.x;
#pragma unroll
    for (int step = 0; step < SIDE / 4; step += 8) {
        int y = step + threadIdx.y, n = left + 4 * lane;
        unsigned rows[4] = {};
        for (int i = 0; i < 4; i++)
            if (int k = top + 4 * y + i; k < K && n < N) rows[i] = *(unsigned*)&B[k * in_pitch + n];
        for (int j = 0; j < 4; j++) {
            unsigned pick = j | (4 + j) << 4;
            words[j][lane][y] = __byte_perm(__byte_perm(rows[0], rows[1], pick),
                                            __byte_perm(rows[2], rows[3], pick), 0x5410);
        }
    }
    __syncthreads();
#pragma unroll
    for (int step = 0; step < SIDE; step += 8) {
        int y = step + threadIdx.y, k = top + 4 * lane;
        if (left + y < N && k < out_pitch)
            *(unsigned*)&out[(left + y) * out_pitch + k] = words[y % 4][y / 4][lane];
    }
}

// terms[row] = offset + factor * the sum of the row.
struct Terms {
    const int8_t* matrix;
    int* terms;
    int rows, factor, offset;
};

__global__ void sum_rows(Terms of_A, Terms of_B, int pitch) {
    Terms job = blockIdx.y == 0 ? of_A : of_B;
    int row = blockIdx.x * blockDim.y + threadIdx.y, sum = 0;
    if (row >= job.rows) return;
#pragma unroll 8
    for (int k = 16 * threadIdx.x; k < pitch; k += 16 * 32) {
        int4 bytes = *reinterpret_cast<const int4*>(job.matrix + row * pitch + k);
        for (int word : {bytes.x, bytes.y, bytes.z, bytes.w}) sum = __dp4a(word, 0x01010101, sum);
    }
    for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    if (threadIdx.x == 0) job.terms[row] = job.offset + job.factor * sum;
}

// A matrix whose rows are padded with zeros to whole chunks. It is a copy only if it has to be.
template <class T> struct Padded {
    const T* data;
    int cols;
    T* copy = nullptr;

    Padded(const T* matrix, int rows, int old_cols, int multiple = 16 / sizeof(T))
        : data(matrix), cols(ceil_div(old_cols, multiple) * multiple) {
        if (cols == old_cols) return;
        size_t pitch = cols * sizeof(T), width = old_cols * sizeof(T);
        cudaMalloc(&copy, rows * pitch);
        cudaMemset(copy, 0, rows * pitch);
        cudaMemcpy2D(copy, pitch, matrix, width, width, rows, cudaMemcpyDeviceToDevice);
        data = copy;
    }
    ~Padded() { cudaFree(copy); }
};

extern "C" void solve(const int8_t* A, const int8_t* B, int8_t* C, int M, int N, int K,
                      float scale_A, float scale_B, float scale_C, int zero_point_A,
                      int zero_point_B, int zero_point_C) {
    Padded<int8_t> a(A, M, K), b(B, K, N);
    int8_t* columns;
    int *col_terms, whole_N = ceil_div(N, TILE_COLS) * TILE_COLS; // a tile reads all its terms
    cudaMalloc(&columns, N * a.cols);
    cudaMalloc(&col_terms, sizeof(int) * (whole_N + M));
    if (whole_N > N) cudaMemset(col_terms, 0, sizeof(int) * whole_N);
    int* row_terms = col_terms + whole_N;

    transpose<<<dim3(ceil_div(N, SIDE), ceil_div(K, SIDE)), dim3(32, 8)>>>(b.data, columns, K, N,
                                                                           b.cols, a.cols);
    sum_rows<<<dim3(ceil_div(max(M, N), 8), 2), dim3(32, 8)>>>(
        {a.data, row_terms, M, -zero_point_B, K * zero_point_A * zero_point_B},
        {columns, col_terms, N, -zero_point_A, 0}, a.cols);
    float scale = double(scale_A) * scale_B / scale_C;
    run({a.data, columns, row_terms, col_terms, C, M, N, a.cols, scale, zero_point_C});
    cudaFree(columns);
    cudaFree(col_terms);
}
