// Both inputs run along K, which is what tensor cores want, so slices are copied as they are.
//
// A block stays on its multiprocessor and takes one tile of the result after another. cp.async
// keeps a ring of slices full. On Hopper, wgmma multiplies them straight out of shared memory;
// elsewhere, and on the emulator, ldmatrix and mma.sync do the same from the same layout.
#include <cuda_bf16.h>
#include <cuda_pipeline.h>

// The tile and the ring are as large as the GPU's shared memory allows.
constexpr int ARCHITECTURES[] = {__CUDA_ARCH_LIST__}, ARCHITECTURE = ARCHITECTURES[0];
constexpr int TILE_ROWS = 128, TILE_COLS = ARCHITECTURE < 800 ? 128 : 256, THREADS = 256;
constexpr int STAGES = ARCHITECTURE == 900 ? 4 : ARCHITECTURE == 800 ? 3 : 2;
constexpr int DEPTH = 64, SUMS = TILE_ROWS * TILE_COLS / THREADS;
using Sum = float;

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

// Adds a 16 x 8 x 16 product.
__device__ void mma(float* sum, const unsigned (&a)[4], unsigned b0, unsigned b1) {
#if __CUDA_ARCH__ < 800
    // Turing's tensor cores lack bfloat16, so its lanes pass each other their pairs.
#pragma unroll 1
    for (int t = 0; t < 4; t++)
        for (int k = 0; k < 2; k++)
            for (int e = 0; e < 4; e++) {
                unsigned x = __shfl_sync(~0u, a[2 * k + e / 2], t, 4);
                unsigned y = __shfl_sync(~0u, k ? b1 : b0, threadIdx.x % 4 * 8 + e % 2 * 4 + t);
                sum[e] += __uint_as_float(x << 16) * __uint_as_float(y << 16);
                sum[e] += __uint_as_float(x & 0xFFFF0000) * __uint_as_float(y & 0xFFFF0000);
            }
#else
    asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
#endif
}

struct Warps {
    static constexpr int ACROSS = TILE_COLS / 32, IN_FLIGHT = 0;

    // Where the thread's nth four sums belong: a 16 x 8 piece of the tile.
    static __device__ int row(int n) { return threadIdx.x / 128 * 64 + n / ACROSS * 16; }
    static __device__ int col(int n) { return (threadIdx.x / 32 % 4 * ACROSS + n % ACROSS) * 8; }

    static __device__ void add(Sum (&sums)[SUMS], Slice& slice) {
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

#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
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

    static __device__ void add(Sum (&sums)[SUMS], Slice& slice) {
        auto a = describe(slice.a.chunks[threadIdx.x / 128 * 64]), b = describe(&slice.b);
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
        for (int step = 0; step < 4; step++) // a description counts in chunks
            asm volatile("wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 {" ALL_128 "},"
                         " %128, %129, 1, 1, 1, 0, 0;"
                         : SUMS_64(0), SUMS_64(64) : "l"(a + 2 * step), "l"(b + 2 * step));
        asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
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

__device__ unsigned pack(float first, float second) {
    __nv_bfloat162 pair = __floats2bfloat162_rn(first, second);
    return reinterpret_cast<unsigned&>(pair);
}

// Stores those of 8 neighbours that are inside a row, in one instruction where it can.
__device__ void store(void* row, int col, int cols, const unsigned (&pairs)[4]) {
    auto* to = static_cast<unsigned short*>(row) + col;
    if (cols % 8 == 0) {
        if (col < cols) *reinterpret_cast<uint4*>(to) = {pairs[0], pairs[1], pairs[2], pairs[3]};
        return;
    }
#pragma unroll
    for (int e = 0; e < 8; e++)
        if (col + e < cols) to[e] = pairs[e / 2] >> e % 2 * 16;
}

struct Problem {
    const __nv_bfloat16 *A, *B;
    __nv_bfloat16* C;
    int M, N, K;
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
            fetch();
            Cores::add(sums, slices[used++ % STAGES]);
        }
        Cores::finish(sums);

        Tile tile(p, index);
#pragma unroll
        for (int n = 0; n < SUMS / 4; n += 4) {
            int left = tile.left + Cores::col(n), t = threadIdx.x % 4;
#pragma unroll
            for (int r = 0; r < 2; r++) {
                int row = tile.top + Cores::row(n) + 8 * r + threadIdx.x % 32 / 4;
                unsigned pairs[4];
                for (int j = 0; j < 4; j++) {
                    Sum* pair = &sums[4 * (n + j) + 2 * r];
                    pairs[j] = pack(pair[0], pair[1]);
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

extern "C" void solve(const __nv_bfloat16* A, const __nv_bfloat16* B, __nv_bfloat16* C, int M,
                      int N, int K) {
    run({A, B, C, M, N, K});
}
