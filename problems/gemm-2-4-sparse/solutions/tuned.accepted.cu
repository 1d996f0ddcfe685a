// Sparse tensor cores through mma.sp, fed by ldmatrix from a ring of cp.async copies.
//
// The kept values go in as they are, and `positions` already holds the codes that the instruction
// wants. A first kernel only deals those out to the lanes that will need them. Each warp keeps
// 64 x 64 sums, so that every fragment that it loads is used at least four times.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <stdint.h>

// Turing gives a block only 64 KiB of shared memory, and many later GPUs only 99.
constexpr int ARCHITECTURES[] = {__CUDA_ARCH_LIST__}, ARCHITECTURE = ARCHITECTURES[0];
constexpr int TILE_ROWS = 128, TILE_COLS = 128, DEPTH = 64;
constexpr int STAGES = ARCHITECTURE == 800 || ARCHITECTURE == 900 ? 4 : 2;
constexpr int THREADS = TILE_ROWS * TILE_COLS / 128;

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
    Part<TILE_ROWS / 2> a; // two rows of 32 kept values in each of its own
    Part<DEPTH> b[TILE_COLS / 64];
    uint4 codes[TILE_ROWS / 64][32]; // for each lane of a warp, a word for each 16 rows

    __device__ uint4* kept(int row, int chunk) { return a.at(row / 2, row % 2 * 4 + chunk); }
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

// From CUDA 12.5, the instruction can be told that each code's places are in order.
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1205
#define MMA_SP "mma.sp::ordered_metadata"
#else
#define MMA_SP "mma.sp"
#endif

// Adds a 16 x 8 x 32 product. Lanes 2 STEP and 2 STEP + 1 of each quad supply the codes.
template <int STEP>
__device__ void mma(float (&sum)[4], const unsigned (&a)[4], const unsigned (&b)[4],
                    unsigned codes) {
#if __CUDA_ARCH__ < 800
    // Turing has only dense products, so each lane looks up its two columns in every eight.
    for (int k = 0; k < 4; k++) {
        unsigned group = k % 2 * 2 + threadIdx.x % 4 / 2, place = threadIdx.x % 2 * 2, dense[2];
        unsigned both = __shfl_sync(~0u, codes, 2 * STEP + k / 2, 4) >> 4 * group;
        for (int r = 0; r < 2; r++) {
            unsigned kept = __shfl_sync(~0u, a[k / 2 * 2 + r], group, 4), code = both >> 16 * r;
            auto at = [&](unsigned i) {
                return (code & 3) == i ? kept & 0xFFFF : (code >> 2 & 3) == i ? kept >> 16 : 0;
            };
            dense[r] = at(place) | at(place + 1) << 16;
        }
        asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
            "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
            : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
            : "r"(dense[0]), "r"(dense[1]), "r"(b[k]));
    }
#else
    asm(MMA_SP ".sync.aligned.m16n8k32.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9, %10, %11}, {%0, %1, %2, %3}, %12, %13;"
        : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "r"(b[2]), "r"(b[3]),
          "r"(codes), "n"(STEP));
#endif
}

// Lane 4 g + t wants the codes of columns 16 t to 16 t + 15 of a slice: those of row g in its low
// half, and of row g + 8 in its high half. Outside the matrix, any legal code will do.
__global__ void deal(const uint8_t* __restrict__ positions, uint4* codes, int M, int K) {
    int lane = threadIdx.x % 32, top = blockIdx.y * TILE_ROWS + threadIdx.x / 32 * 64 + lane / 4;
    int first = blockIdx.x * DEPTH / 8 + lane % 4 * 2;
    unsigned words[4] = {};
#pragma unroll
    for (int byte = 0; byte < 16; byte++) {
        int row = top + byte / 2 * 8, col = first + byte % 2;
        unsigned two = row < M && col < K / 8 ? positions[row * (K / 8) + col] : 0x44;
        words[byte / 4] |= two << byte % 4 * 8;
    }
    int slice = blockIdx.y * gridDim.x + blockIdx.x;
    codes[slice * blockDim.x + threadIdx.x] = {words[0], words[1], words[2], words[3]};
}

template <int STEP> __device__ void add_step(float (&sums)[4][8][4], Slice& slice, int y, int x) {
    int lane = threadIdx.x % 32;
    uint4 words = slice.codes[y / 64][lane];
    unsigned codes[] = {words.x, words.y, words.z, words.w}, a[4][4], b[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
        load_fragments(a[i], slice.kept(y + 16 * i + lane % 16, 2 * STEP + lane / 16));
#pragma unroll
    for (int j = 0; j < 8; j++) {
        load_transposed(b, slice.b[x / 64].at(32 * STEP + lane, j));
#pragma unroll
        for (int i = 0; i < 4; i++) mma<STEP>(sums[i][j], a[i], b, codes[i]);
    }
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

__global__ void __launch_bounds__(THREADS)
multiply(const half* values, const uint4* codes, const half* B, half* C, int M, int N, int K,
         int a_pitch, int b_pitch) {
    extern __shared__ __align__(128) uint4 memory[];
    Slice* slices = reinterpret_cast<Slice*>(memory);
    int top = blockIdx.y * TILE_ROWS, left = blockIdx.x * TILE_COLS, count = ceil_div(K, DEPTH);
    int y = threadIdx.x / 64 * 64, x = threadIdx.x / 32 % 2 * 64;

    // Past the end it copies zeros: a branch would keep the compiler from weaving the copies in
    // among the products.
    auto fetch = [&](unsigned s) {
        Slice& to = slices[s % STAGES];
        int first = threadIdx.x / 4, chunk = threadIdx.x % 4, col = s * DEPTH / 2 + 8 * chunk;
#pragma unroll
        for (int r = 0; r < TILE_ROWS; r += THREADS / 4)
            copy_async(to.kept(first, chunk) + 4 * r, values + (top + first + r) * a_pitch + col,
                       top + first + r < M && col < a_pitch);
#pragma unroll
        for (int j = 0; j < TILE_COLS / 64; j++)
            to.b[j].copy(B, s * DEPTH, left + 64 * j, K, b_pitch);
        if (threadIdx.x < TILE_ROWS / 2)
            copy_async(&to.codes[threadIdx.x / 32][threadIdx.x % 32],
                       codes + (blockIdx.y * count + s) * (TILE_ROWS / 2) + threadIdx.x, s < count);
        __pipeline_commit();
    };
    for (int s = 0; s < STAGES - 1; s++) fetch(s);

    float sums[4][8][4] = {};
    for (unsigned s = 0; s < count; s++) {
        __pipeline_wait_prior(STAGES - 2);
        __syncthreads();
        add_step<0>(sums, slices[s % STAGES], y, x);
        fetch(s + STAGES - 1); // over slice s - 1, which every warp has left
        add_step<1>(sums, slices[s % STAGES], y, x);
    }
    __pipeline_wait_prior(0);

#pragma unroll
    for (int i = 0; i < 8; i++)
#pragma unroll
        for (int n = 0; n < 8; n += 4) {
            unsigned pairs[4];
            for (int j = 0; j < 4; j++) {
                float* pair = &sums[i / 2][n + j][i % 2 * 2];
                pairs[j] = pack(pair[0], pair[1]);
            }
            transpose_quad(pairs);
            int row = top + y + 8 * i + threadIdx.x % 32 / 4;
            if (row < M) store(C + row * N, left + x + 8 * (n + threadIdx.x % 4), N, pairs);
        }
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

extern "C" void solve(const half* values, const uint8_t* positions, const half* B, half* C, int M,
                      int N, int K) {
    Padded<half> a(values, M, K / 2), b(B, K, N);
    int down = ceil_div(M, TILE_ROWS), count = ceil_div(K, DEPTH), bytes = STAGES * sizeof(Slice);
    uint4* codes;
    cudaMalloc(&codes, down * count * sizeof(Slice::codes));
    deal<<<dim3(count, down), TILE_ROWS / 2>>>(positions, codes, M, K);
    cudaFuncSetAttribute(multiply, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    multiply<<<dim3(ceil_div(N, TILE_COLS), down), THREADS, bytes>>>(a.data, codes, b.data, C, M, N,
                                                                     K, a.cols, b.cols);
    cudaFree(codes);
}
