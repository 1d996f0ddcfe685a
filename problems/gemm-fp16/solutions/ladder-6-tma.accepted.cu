// The tensor memory accelerator (TMA) copies a whole box for one instruction. One thread feeds the
// ring, and the warpgroups only multiply, without waiting for each other. Devices other than Hopper
// get a plain kernel.
//
// This is no faster than the step before, which already hid its copies behind the products. TMA
// takes the copying off the warps that multiply, and the hopper solution builds on that: it fetches
// the next tile while it writes this one, and sends one copy of B to two blocks.
#include <cuda.h>
#include <cuda_fp16.h>

constexpr int TILE_ROWS = 128, TILE_COLS = 256, DEPTH = 64; // a block's part of C, and step along K
constexpr int WARPS = 8;                                    // two warpgroups, with 64 rows each
constexpr int THREADS = 32 * (WARPS + 1);                   // and a warp that only copies
constexpr int STAGES = 4;                                   // slices in the ring

// Slices are kept in boxes with rows of 128 bytes. wgmma allows no padding, so the rows are
// swizzled to avoid bank conflicts: chunk c of row r is at c ^ (r % 8).
constexpr int BOX = 64, BOXES = TILE_COLS / BOX;
struct Slice {
    half a[TILE_ROWS][DEPTH], b[BOXES][DEPTH][BOX];
};

struct Shared {
    union {
        Slice ring[STAGES];
        float sorted[TILE_ROWS][TILE_COLS + 8];
    };
    // Barriers for each place in the ring. Each flips its phase once a lap.
    unsigned long long full[STAGES], empty[STAGES];
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

// Eight neighbours in a row, which move in one instruction.
struct alignas(16) Chunk {
    half values[8];
};

__device__ Chunk blend(const float* sums, Chunk old, float alpha, float beta) {
#pragma unroll
    for (int e = 0; e < 8; e++) old.values[e] = alpha * sums[e] + beta * float(old.values[e]);
    return old;
}

// Updates the warp's 16 rows of the tile. Lane 4 g + t has columns 2 t and 2 t + 1 of every eight,
// in rows g and g + 8. Shared memory sorts them, so that a warp moves a whole row at a time.
__device__ void update(half* corner, int N, const float (&sums)[128], Shared& shared, float alpha,
                       float beta) {
    int lane = threadIdx.x % 32, first = threadIdx.x / 32 * 16;
#pragma unroll
    for (int i = 0; i < 128; i += 2) {
        int r = first + lane / 4 + i % 4 * 4, c = i / 4 * 8 + lane % 4 * 2;
        reinterpret_cast<float2&>(shared.sorted[r][c]) = {sums[i], sums[i + 1]};
    }
    __syncwarp();
    // Ask for everything before using anything, so that the waits overlap.
    auto at = [=](int r) { return reinterpret_cast<Chunk*>(corner + (first + r) * N) + lane; };
    Chunk old[16];
#pragma unroll
    for (int r = 0; r < 16; r++) old[r] = *at(r);
#pragma unroll
    for (int r = 0; r < 16; r++)
        *at(r) = blend(&shared.sorted[first + r][8 * lane], old[r], alpha, beta);
}

__device__ unsigned address(const void* shared) { return __cvta_generic_to_shared(shared); }

// wgmma finds an operand by a descriptor: its swizzle, and then in units of 16 bytes the distance
// between groups of 8 rows, the distance between boxes, and its address.
__device__ unsigned long long describe(const void* start) {
    constexpr unsigned long long SWIZZLE_128 = 1, GROUP_STRIDE = 1024, BOX_STRIDE = DEPTH * BOX * 2;
    return SWIZZLE_128 << 62 | GROUP_STRIDE >> 4 << 32 | BOX_STRIDE >> 4 << 16 |
           (address(start) & 0x3FFFF) >> 4;
}

// The instruction names each of a thread's 128 sums.
#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16(i + 16), SUMS_16(i + 32), SUMS_16(i + 48)
#define TEN(t) "%" #t "0,%" #t "1,%" #t "2,%" #t "3,%" #t "4," \
               "%" #t "5,%" #t "6,%" #t "7,%" #t "8,%" #t "9,"

// The warpgroup starts to add a slice's product, 64 x 256 x 16 at a time. The five flags say: add
// to the sums, negate neither operand, A's rows run along K, and B's do not.
__device__ void start_product(float (&sums)[128], const Slice& slice) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int step = 0; step < DEPTH; step += 16)
        asm volatile("wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {"
                     TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10)
                     TEN(11) "%120,%121,%122,%123,%124,%125,%126,%127}, %128, %129, 1, 1, 1, 0, 1;"
                     : SUMS_64(0), SUMS_64(64)
                     : "l"(describe(&slice.a[threadIdx.x / 128 * 64][step])),
                       "l"(describe(slice.b[0][step])));
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

__device__ void await_earlier_products() {
    asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

// Naming the sums keeps the compiler from reading them before the wait.
__device__ void await_all_products(float (&sums)[128]) {
    asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS_64(0), SUMS_64(64) :: "memory");
}

// Waits until the barrier has completed the given lap. Lap -1 counts as complete from the start.
__device__ void wait(const unsigned long long* barrier, int lap) {
    for (int done = 0; !done;)
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2;"
                     " selp.s32 %0, 1, 0, p; }"
                     : "=r"(done) : "r"(address(barrier)), "r"(lap & 1) : "memory");
}

__device__ void arrive(const unsigned long long* barrier) {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" :: "r"(address(barrier)) : "memory");
}

// Starts to copy a box. Its bytes are counted off at the barrier as they land.
__device__ void copy(void* to, const CUtensorMap& map, int row, int col, unsigned barrier) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];"
                 :: "r"(address(to)), "l"(&map), "r"(col), "r"(row), "r"(barrier) : "memory");
}

// One thread refills each place in the ring as soon as every warp has finished with it.
__device__ void fetch_all(Shared& shared, const CUtensorMap& A, const CUtensorMap& B, int top,
                          int left, int K) {
    for (int s = 0; s < K / DEPTH; s++) {
        Slice& slice = shared.ring[s % STAGES];
        unsigned full = address(&shared.full[s % STAGES]);
        wait(&shared.empty[s % STAGES], s / STAGES - 1);
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
                     :: "r"(full), "r"(int(sizeof slice)) : "memory");
        copy(slice.a, A, top, s * DEPTH, full);
        for (int box = 0; box < BOXES; box++)
            copy(slice.b[box], B, s * DEPTH, left + box * BOX, full);
    }
}

#endif

__global__ void __launch_bounds__(THREADS, 1)
gemm(const __grid_constant__ CUtensorMap A, const __grid_constant__ CUtensorMap B, half* C, int N,
     int K, float alpha, float beta) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    extern __shared__ __align__(1024) char memory[]; // the swizzle goes by address
    Shared& shared = reinterpret_cast<Shared&>(memory);
    int top = blockIdx.y * TILE_ROWS, left = blockIdx.x * TILE_COLS;

    // `full` waits for the copying thread and its bytes, and `empty` for a lane of each other warp.
    if (threadIdx.x < STAGES)
        asm volatile("mbarrier.init.shared.b64 [%0], 1; mbarrier.init.shared.b64 [%1], %2;"
                     " fence.mbarrier_init.release.cluster; fence.proxy.async.shared::cta;"
                     :: "r"(address(&shared.full[threadIdx.x])),
                        "r"(address(&shared.empty[threadIdx.x])), "n"(WARPS) : "memory");
    __syncthreads();

    // The shuffle shows the compiler that a whole warp takes the same path.
    if (__shfl_sync(~0u, threadIdx.x / 32, 0) == WARPS) {
        if (threadIdx.x % 32 == 0) fetch_all(shared, A, B, top, left, K);
        return;
    }
    // Unless it sees that the loop runs at least once, the compiler serialises the products.
    float sums[128] = {};
    for (int s = 0; s == 0 || s < K / DEPTH; s++) {
        wait(&shared.full[s % STAGES], s / STAGES);
        start_product(sums, shared.ring[s % STAGES]);
        await_earlier_products();
        if (s > 0 && threadIdx.x % 32 == 0) arrive(&shared.empty[(s - 1) % STAGES]);
    }
    await_all_products(sums);

    // The sorted sums overwrite the ring, so both warpgroups must be done with it. The warp
    // that copies has left, so this barrier counts only the others.
    asm volatile("bar.sync 1, %0;" :: "n"(32 * WARPS) : "memory");
    update(C + top * N + left, N, sums, shared, alpha, beta);
#endif
}

__global__ void plain(const half* A, const half* B, half* C, int N, int K, float alpha,
                      float beta) {
    int m = blockIdx.y, n = blockIdx.x * blockDim.x + threadIdx.x;
    if (n >= N) return;
    float sum = 0;
    for (int k = 0; k < K; k++) sum += float(A[m * K + k]) * float(B[k * N + n]);
    C[m * N + n] = alpha * sum + beta * float(C[m * N + n]);
}

// The emulator has Hopper's number but not wgmma. It has no clusters either, which tells it apart.
static bool is_hopper() {
    int major, clusters;
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
    cudaDeviceGetAttribute(&clusters, cudaDevAttrClusterLaunch, 0);
    return major == 9 && clusters;
}

// Describes a matrix and its boxes to TMA, which works out the addresses and the swizzle.
static CUtensorMap map_of(const half* matrix, int rows, int cols, unsigned box_rows) {
    CUtensorMap map;
    cuuint64_t sides[] = {cuuint64_t(cols), cuuint64_t(rows)}, stride = cols * sizeof(half);
    cuuint32_t box[] = {BOX, box_rows}, steps[] = {1, 1};
    cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, (void*)matrix, sides, &stride,
                           box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                           CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    return map;
}

static void launch(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                   float beta) {
    dim3 grid(N / TILE_COLS, M / TILE_ROWS);
    // A kernel has to ask before it may have more than 48 KiB of shared memory.
    cudaFuncSetAttribute(gemm, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
    gemm<<<grid, THREADS, sizeof(Shared)>>>(map_of(A, M, K, TILE_ROWS), map_of(B, K, N, DEPTH), C,
                                            N, K, alpha, beta);
}

static int round_up(int size, int unit) { return (size + unit - 1) / unit * unit; }

static void copy_corner(half* to, int to_cols, const half* from, int from_cols, int rows) {
    cudaMemcpy2DAsync(to, to_cols * sizeof(half), from, from_cols * sizeof(half),
                      min(to_cols, from_cols) * sizeof(half), rows, cudaMemcpyDeviceToDevice);
}

static half* padded(const half* matrix, int rows, int cols, int new_rows, int new_cols) {
    half* copy;
    cudaMalloc(&copy, new_rows * new_cols * sizeof(half));
    cudaMemsetAsync(copy, 0, new_rows * new_cols * sizeof(half));
    copy_corner(copy, new_cols, matrix, cols, rows);
    return copy;
}

// The kernel takes only whole tiles. Other sizes go through copies that are padded with zeros.
extern "C" void solve(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                      float beta) {
    if (!is_hopper()) {
        plain<<<dim3((N + 127) / 128, M), 128>>>(A, B, C, N, K, alpha, beta);
        return;
    }
    int m = round_up(M, TILE_ROWS), n = round_up(N, TILE_COLS), k = round_up(K, DEPTH);
    if (m == M && n == N && k == K) return launch(A, B, C, M, N, K, alpha, beta);
    half *a = padded(A, M, K, m, k), *b = padded(B, K, N, k, n), *c = padded(C, M, N, m, n);
    launch(a, b, c, m, n, k, alpha, beta);
    copy_corner(C, N, c, n, M);
    cudaFree(a), cudaFree(b), cudaFree(c);
}
