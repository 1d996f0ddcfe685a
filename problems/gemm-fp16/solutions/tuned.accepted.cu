// Tensor cores through mma.sync, fed by ldmatrix from a pipeline of cp.async copies.
//
// A block owns a tile of C and walks along K in slices of DEPTH, with the next STAGES - 1 slices
// already on their way to shared memory. Each warp keeps 64 x 64 sums in float registers, so that
// every fragment that it loads is used at least four times. Needs compute capability 7.5.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

// Turing gives a block only 64 KiB of shared memory.
constexpr int ARCHITECTURES[] = {__CUDA_ARCH_LIST__};
constexpr bool TURING = ARCHITECTURES[0] < 800;
constexpr int TILE_ROWS = TURING ? 64 : 128, TILE_COLS = 128, DEPTH = 64, STAGES = TURING ? 2 : 3;
constexpr int WARP_ROWS = 64, WARP_COLS = 64;
constexpr int THREADS = 32 * (TILE_ROWS / WARP_ROWS) * (TILE_COLS / WARP_COLS);
constexpr int DOWN = WARP_ROWS / 16, ACROSS = WARP_COLS / 8; // a warp's 16 x 8 products
constexpr int STEPS = DEPTH / 16;

// Part of a matrix, in chunks of 8 halves. Each row shuffles its chunks in its own way, which puts
// the eight rows that ldmatrix reads in different banks, and wastes no room on padding.
template <int HEIGHT, int WIDTH> struct Part {
    uint4 chunks[HEIGHT][WIDTH / 8];

    __device__ uint4* at(int row, int chunk) { return &chunks[row][chunk ^ (row & 7)]; }

    // Starts to copy one of STEPS bands of the part from (top, left) on, with zeros outside the
    // matrix. WHOLE says that the tiles cover it exactly: nothing is outside, and rows are aligned.
    template <bool WHOLE>
    __device__ void copy(int band, const half* matrix, int top, int left, int rows, int cols) {
        constexpr int CHUNKS = WIDTH / 8, AT_ONCE = THREADS / CHUNKS, BAND = HEIGHT / STEPS;
        int chunk = threadIdx.x % CHUNKS, col = left + 8 * chunk;
#pragma unroll
        for (int i = 0; i < BAND; i += AT_ONCE) {
            int r = band * BAND + i + threadIdx.x / CHUNKS;
            const half* from = matrix + (top + r) * cols + col;
            if (WHOLE || (cols % 8 == 0 && top + r < rows && col < cols)) {
                __pipeline_memcpy_async(at(r, chunk), from, sizeof(uint4));
                continue;
            }
            *at(r, chunk) = {};
            int count = top + r < rows ? min(8, cols - col) : 0;
#pragma unroll 1
            for (int e = 0; e < count; e++) memcpy((half*)at(r, chunk) + e, from + e, sizeof(half));
        }
    }
};

struct Slice {
    Part<TILE_ROWS, DEPTH> a;
    Part<DEPTH, TILE_COLS> b;
};

union Shared {
    Slice slices[STAGES];
    float sums[TILE_ROWS][TILE_COLS + 8];
};

// Each lane names one row of one of four 8 x 8 matrices, and gets its share of all four.
__device__ void load_fragments(unsigned (&f)[4], const uint4* row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(f[0]), "=r"(f[1]), "=r"(f[2]), "=r"(f[3])
                 : "r"(unsigned(__cvta_generic_to_shared(row))));
}

// mma wants B by columns, and B is stored by rows.
__device__ void load_transposed(unsigned (&f)[4], const uint4* row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(f[0]), "=r"(f[1]), "=r"(f[2]), "=r"(f[3])
                 : "r"(unsigned(__cvta_generic_to_shared(row))));
}

__device__ void mma(float (&sum)[4], const unsigned (&a)[4], const unsigned* b) {
#if __CUDA_ARCH__ < 800
    // Turing's instruction goes half as far along K.
    for (int k = 0; k < 2; k++)
        asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                     "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                     : "r"(a[2 * k]), "r"(a[2 * k + 1]), "r"(b[k]));
#else
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#endif
}

// What a warp needs for 16 steps along K.
struct Fragments {
    unsigned a[DOWN][4], b[ACROSS / 2][4];

    __device__ void load(Slice& slice, int y, int x, int step) {
        int r = threadIdx.x % 16, c = threadIdx.x / 16 % 2;
#pragma unroll
        for (int i = 0; i < DOWN; i++)
            load_fragments(a[i], slice.a.at(y + 16 * i + r, 2 * step + c));
#pragma unroll
        for (int j = 0; j < ACROSS / 2; j++)
            load_transposed(b[j], slice.b.at(16 * step + r, x / 8 + 2 * j + c));
    }

    __device__ void add_to(float (&sum)[DOWN][ACROSS][4]) const {
#pragma unroll
        for (int i = 0; i < DOWN; i++)
#pragma unroll
            for (int j = 0; j < ACROSS; j++) mma(sum[i][j], a[i], &b[j / 2][j % 2 * 2]);
    }
};

// Blends the block's sums into C, along its rows and 16 bytes at a time where it can.
template <bool WHOLE>
__device__ void update(half* C, const Shared& shared, int top, int left, int M, int N, float alpha,
                       float beta) {
    auto blend = [=](float sum, half old) { return half(alpha * sum + beta * float(old)); };
    if (!WHOLE) {
        for (int r = 0; r < min(TILE_ROWS, M - top); r++)
            for (int c = threadIdx.x; c < min(TILE_COLS, N - left); c += THREADS) {
                half& element = C[(top + r) * N + left + c];
                element = blend(shared.sums[r][c], element);
            }
        return;
    }
    constexpr int CHUNKS = TILE_COLS / 8, STEP = THREADS / CHUNKS;
    int r = threadIdx.x / CHUNKS, c = threadIdx.x % CHUNKS * 8;
    half* first = C + (top + r) * N + left + c;
    auto at = [=](int i) { return reinterpret_cast<uint4*>(first + i * STEP * N); };
    // Ask for everything before using anything, so that the waits overlap.
    uint4 chunks[TILE_ROWS / STEP];
#pragma unroll
    for (int i = 0; i < TILE_ROWS / STEP; i++) chunks[i] = *at(i);
#pragma unroll
    for (int i = 0; i < TILE_ROWS / STEP; i++) {
        half* values = reinterpret_cast<half*>(&chunks[i]);
#pragma unroll
        for (int e = 0; e < 8; e++) values[e] = blend(shared.sums[r + i * STEP][c + e], values[e]);
        *at(i) = chunks[i];
    }
}

template <bool WHOLE>
__global__ void __launch_bounds__(THREADS)
gemm(const half* A, const half* B, half* C, int M, int N, int K, float alpha, float beta) {
    extern __shared__ __align__(128) uint4 memory[];
    Shared& shared = reinterpret_cast<Shared&>(memory);
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    int top = blockIdx.y * TILE_ROWS, left = blockIdx.x * TILE_COLS;
    int y = warp / (TILE_COLS / WARP_COLS) * WARP_ROWS;
    int x = warp % (TILE_COLS / WARP_COLS) * WARP_COLS;
    int slices = (K + DEPTH - 1) / DEPTH;

    // Past the end it copies the last slice again: a branch would keep the compiler from weaving
    // the copies in among the products.
    auto fetch = [&](int s, int band) {
        int k = min(s, slices - 1) * DEPTH;
        shared.slices[s % STAGES].a.copy<WHOLE>(band, A, top, k, M, K);
        shared.slices[s % STAGES].b.copy<WHOLE>(band, B, k, left, K, N);
        if (band == STEPS - 1) __pipeline_commit();
    };
    auto await_oldest = [] {
        __pipeline_wait_prior(STAGES - 2);
        __syncthreads();
    };
    for (int s = 0; s < STAGES - 1; s++)
        for (int band = 0; band < STEPS; band++) fetch(s, band);
    await_oldest();

    // Fragments are loaded one step before they are multiplied, across the ends of slices too.
    // Copies are spread over the steps, since a burst of them would hold up those loads.
    float sum[DOWN][ACROSS][4] = {};
    Fragments fragments[2];
    fragments[0].load(shared.slices[0], y, x, 0);
    for (int s = 0; s < slices; s++) {
#pragma unroll
        for (int step = 0; step < STEPS; step++) {
            // This overwrites slice s - 1, which every warp had read before the last barrier.
            fetch(s + STAGES - 1, step);
            Fragments& next = fragments[(step + 1) % 2];
            if (step + 1 < STEPS) {
                next.load(shared.slices[s % STAGES], y, x, step + 1);
            } else {
                await_oldest();
                next.load(shared.slices[(s + 1) % STAGES], y, x, 0);
            }
            fragments[step % 2].add_to(sum);
        }
    }

    // A lane's sums are scattered pairs. Shared memory, once it is free, gathers them into rows.
    __pipeline_wait_prior(0);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < DOWN; i++)
#pragma unroll
        for (int j = 0; j < ACROSS; j++) {
            int r = y + 16 * i + lane / 4, c = x + 8 * j + lane % 4 * 2;
            reinterpret_cast<float2&>(shared.sums[r][c]) = {sum[i][j][0], sum[i][j][1]};
            reinterpret_cast<float2&>(shared.sums[r + 8][c]) = {sum[i][j][2], sum[i][j][3]};
        }
    __syncthreads();
    update<WHOLE>(C, shared, top, left, M, N, alpha, beta);
}

extern "C" void solve(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                      float beta) {
    dim3 grid((N + TILE_COLS - 1) / TILE_COLS, (M + TILE_ROWS - 1) / TILE_ROWS);
    bool whole = M % TILE_ROWS == 0 && N % TILE_COLS == 0 && K % DEPTH == 0;
    auto kernel = whole ? gemm<true> : gemm<false>;
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
    kernel<<<grid, THREADS, sizeof(Shared)>>>(A, B, C, M, N, K, alpha, beta);
}
