// The sparse tensor cores at their own rate: wgmma.sp multiplies tiles straight out of shared
// memory, where the tensor memory accelerator (TMA) puts them.
//
// A block stays on its multiprocessor and takes one 128 x 256 tile of C after another. One warp
// only copies, into a ring of stages; two warpgroups only multiply, 64 rows each. B is used up
// twice as fast as in a dense product, so the blocks of a cluster share each tile of it. TMA reads
// zeros outside a matrix, but needs rows that are multiples of 16 bytes: other sizes, and other
// devices, get the plain kernel.
#include <cuda.h>
#include <cuda_fp16.h>
#include <stdint.h>

constexpr int TILE_ROWS = 128, TILE_COLS = 256, DEPTH = 64, STAGES = 5, CLUSTER = 2;
constexpr int WARPS = TILE_ROWS / 16, THREADS = 32 * (WARPS + 1);
constexpr int BOX = 64, BOXES = TILE_COLS / BOX; // a row of a box is its swizzle's 128 bytes

struct Stage {
    half a[TILE_ROWS][DEPTH / 2]; // the kept values, with a swizzle of 64 bytes
    half b[BOXES][DEPTH][BOX];
    unsigned codes[32 * WARPS];
};

struct Shared {
    Stage stages[STAGES];
    unsigned long long full[STAGES], empty[STAGES];
};

struct Maps {
    CUtensorMap a, b;
};

__host__ __device__ constexpr int ceil_div(int a, int b) { return (a + b - 1) / b; }

// Lane 4 g + t wants the codes of columns 16 t to 16 t + 15 of a slice: those of its warp's row g
// in its low half, and of row g + 8 in its high half. Outside the matrix, any legal code will do.
__global__ void deal(const uint16_t* __restrict__ positions, unsigned* codes, int M, int K) {
    int t = threadIdx.x, row = blockIdx.y * TILE_ROWS + t / 32 * 16 + t % 32 / 4;
    int col = blockIdx.x * DEPTH / 16 + t % 4, cols = K / 16;
    auto at = [&](int r) { return r < M && col < cols ? positions[r * cols + col] : 0x4444u; };
    codes[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + t] = at(row) | at(row + 8) << 16;
}

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

__device__ unsigned address(const void* shared) { return __cvta_generic_to_shared(shared); }

// A place in the ring. Each barrier's phase flips once a lap.
struct Cursor {
    int stage = 0, phase = 0;
    __device__ void advance() {
        if (++stage == STAGES) stage = 0, phase ^= 1;
    }
};

__device__ void wait(const unsigned long long* barrier, int phase) {
    for (int done = 0; !done;) {
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2;"
                     " selp.s32 %0, 1, 0, p; }"
                     : "=r"(done) : "r"(address(barrier)), "r"(phase) : "memory");
    }
}

// Both blocks write into each other's stages, so a warp that is done with one tells them both.
__device__ void release(const unsigned long long* empty) {
    if (threadIdx.x % 32 < CLUSTER) {
        asm volatile("{ .reg .b32 there; mapa.shared::cluster.u32 there, %0, %1;"
                     " mbarrier.arrive.shared::cluster.b64 _, [there]; }"
                     :: "r"(address(empty)), "r"(threadIdx.x % 32) : "memory");
    }
}

// Waits until the stage is free, and returns the barrier that `bytes` of copies will complete.
__device__ unsigned claim(Shared& shared, Cursor at, int bytes) {
    wait(&shared.empty[at.stage], at.phase ^ 1);
    unsigned full = address(&shared.full[at.stage]);
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" :: "r"(full), "r"(bytes)
                 : "memory");
    return full;
}

__device__ void load(void* to, const CUtensorMap& map, int row, int col, unsigned full) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];"
                 :: "r"(address(to)), "l"(&map), "r"(col), "r"(row), "r"(full) : "memory");
}

__device__ void load_for_both(void* to, const CUtensorMap& map, int row, int col, unsigned full) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;"
                 :: "r"(address(to)), "l"(&map), "r"(col), "r"(row), "r"(full),
                    "h"((unsigned short)((1 << CLUSTER) - 1)) : "memory");
}

__device__ void copy_tile(Shared& shared, Cursor& at, const Maps& maps, const unsigned* codes,
                          int top, int left, int K) {
    codes += top / TILE_ROWS * ceil_div(K, DEPTH) * 32 * WARPS;
    for (int k = 0; k < K; k += DEPTH, codes += 32 * WARPS, at.advance()) {
        Stage& stage = shared.stages[at.stage];
        unsigned full = claim(shared, at, sizeof stage);
        load(stage.a, maps.a, top, k / 2, full);
        for (int box = blockIdx.x % CLUSTER; box < BOXES; box += CLUSTER) {
            load_for_both(stage.b[box], maps.b, k, left + box * BOX, full);
        }
        asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
                     " [%0], [%1], %2, [%3];"
                     :: "r"(address(stage.codes)), "l"(codes), "n"(sizeof stage.codes), "r"(full)
                     : "memory");
    }
}

// A matrix with swizzled rows of 64 or 128 bytes, as wgmma wants it described: how far apart its
// groups of 8 rows lie, and the boxes of B.
__device__ unsigned long long describe(const void* start, unsigned long long row_bytes) {
    constexpr unsigned long long BOX_STRIDE = DEPTH * BOX * 2;
    return 128 / row_bytes << 62 | 8 * row_bytes >> 4 << 32 | BOX_STRIDE >> 4 << 16 |
           (address(start) & 0x3FFFF) >> 4;
}

#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16(i + 16), SUMS_16(i + 32), SUMS_16(i + 48)
#define TEN(t) "%" #t "0,%" #t "1,%" #t "2,%" #t "3,%" #t "4," \
               "%" #t "5,%" #t "6,%" #t "7,%" #t "8,%" #t "9,"

// Starts 64 x 256 x 32. Lanes 2 STEP and 2 STEP + 1 of each quad supply the codes. B's rows run
// along N, which wgmma calls transposed.
template <int STEP>
__device__ void multiply(float (&sums)[128], const Stage& stage, int row, unsigned codes) {
    asm volatile("wgmma.mma_async.sp.sync.aligned.m64n256k32.f32.f16.f16 {"
                 TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10)
                 TEN(11) "%120,%121,%122,%123,%124,%125,%126,%127},"
                 " %128, %129, %130, %131, 1, 1, 1, 0, 1;"
                 : SUMS_64(0), SUMS_64(64)
                 : "l"(describe(&stage.a[row][16 * STEP], DEPTH)),
                   "l"(describe(stage.b[0][32 * STEP], 2 * BOX)), "r"(codes), "n"(STEP));
}

// The codes' register must not change while products are in flight, so a warpgroup finishes each
// slice before it starts the next. The other warpgroup keeps the tensor cores busy meanwhile.
__device__ void multiply_tile(Shared& shared, Cursor& at, float (&sums)[128], int row, int K) {
    for (int k = 0; k < K; k += DEPTH, at.advance()) {
        Stage& stage = shared.stages[at.stage];
        wait(&shared.full[at.stage], at.phase);
        unsigned codes = stage.codes[threadIdx.x];
        asm volatile("wgmma.fence.sync.aligned;" : "+r"(codes) :: "memory");
        multiply<0>(sums, stage, row, codes);
        multiply<1>(sums, stage, row, codes);
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                     : SUMS_64(0), SUMS_64(64) :: "memory");
        __syncwarp();
        release(&shared.empty[at.stage]);
    }
}

// wgmma gives each lane of a quad one pair in every 8 columns of a row. This trades four such
// pairs for 8 whole columns.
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

__device__ void store(const float (&sums)[128], half* C, int top, int left, int M, int N) {
#pragma unroll
    for (int i = 0; i < 2 * TILE_COLS / 32; i++) {
        unsigned pairs[4];
        for (int j = 0; j < 4; j++) {
            const float* two = &sums[i / 2 * 16 + i % 2 * 2 + 4 * j];
            reinterpret_cast<half2&>(pairs[j]) = __floats2half2_rn(two[0], two[1]);
        }
        transpose_quad(pairs);
        int row = top + threadIdx.x / 32 * 16 + i % 2 * 8 + threadIdx.x % 32 / 4;
        int col = left + i / 2 * 32 + threadIdx.x % 4 * 8;
        if (row < M && col < N)
            *reinterpret_cast<uint4*>(C + row * N + col) = {pairs[0], pairs[1], pairs[2], pairs[3]};
    }
}

__device__ void cluster_sync() {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

#endif

__global__ void __launch_bounds__(THREADS, 1)
    hopper(const __grid_constant__ Maps maps, const unsigned* codes, half* C, int M, int N, int K) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    extern __shared__ __align__(1024) char memory[];
    Shared& shared = *(Shared*)memory;
    if (threadIdx.x < STAGES) {
        asm volatile("mbarrier.init.shared.b64 [%0], 1; mbarrier.init.shared.b64 [%1], %2;"
                     " fence.mbarrier_init.release.cluster;"
                     :: "r"(address(&shared.full[threadIdx.x])),
                        "r"(address(&shared.empty[threadIdx.x])), "n"(WARPS * CLUSTER) : "memory");
    }
    cluster_sync();

    Cursor at;
    int warp = __shfl_sync(~0u, threadIdx.x / 32, 0);
    int across = ceil_div(N, TILE_COLS), tiles = across * ceil_div(M, CLUSTER * TILE_ROWS);
    for (int tile = blockIdx.x / CLUSTER; tile < tiles; tile += gridDim.x / CLUSTER) {
        int top = (tile / across * CLUSTER + blockIdx.x % CLUSTER) * TILE_ROWS;
        int left = tile % across * TILE_COLS;
        if (warp == WARPS) {
            if (threadIdx.x % 32 == 0) copy_tile(shared, at, maps, codes, top, left, K);
            continue;
        }
        float sums[128] = {};
        multiply_tile(shared, at, sums, warp / 4 * 64, K);
        store(sums, C, top, left, M, N);
    }
    // The other block may still release this one's stages.
    cluster_sync();
#endif
}

__global__ void plain(const half* values, const uint8_t* positions, const half* B, half* C, int M,
                      int N, int K) {
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= M || col >= N) return;
    float sum = 0;
    for (int j = 0; j < K / 2; j++) {
        int k = j / 2 * 4 + (positions[row * (K / 8) + j / 4] >> j % 4 * 2 & 3);
        sum += __half2float(values[row * (K / 2) + j]) * __half2float(B[k * N + col]);
    }
    C[row * N + col] = __float2half(sum);
}

static CUtensorMap map_of(const half* matrix, int rows, int cols, unsigned box_rows,
                          unsigned box_cols, CUtensorMapSwizzle swizzle) {
    CUtensorMap map;
    cuuint64_t sides[] = {cuuint64_t(cols), cuuint64_t(rows)}, stride = cols * sizeof(half);
    cuuint32_t box[] = {box_cols, box_rows}, steps[] = {1, 1};
    cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, (void*)matrix, sides, &stride,
                           box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
                           CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    return map;
}

extern "C" void solve(const half* values, const uint8_t* positions, const half* B, half* C, int M,
                      int N, int K) {
    int major, clusters, multiprocessors;
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
    cudaDeviceGetAttribute(&clusters, cudaDevAttrClusterLaunch, 0);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    if (major != 9 || !clusters || N % 8 || K % 16) {
        dim3 grid(ceil_div(N, 32), ceil_div(M, 8));
        plain<<<grid, dim3(32, 8)>>>(values, positions, B, C, M, N, K);
        return;
    }
    int down = ceil_div(M, CLUSTER * TILE_ROWS), tiles = down * ceil_div(N, TILE_COLS);
    dim3 slices(ceil_div(K, DEPTH), CLUSTER * down);
    unsigned* codes;
    cudaMalloc(&codes, slices.x * slices.y * sizeof(Stage::codes));
    deal<<<slices, 32 * WARPS>>>(reinterpret_cast<const uint16_t*>(positions), codes, M, K);

    Maps maps = {map_of(values, M, K / 2, TILE_ROWS, DEPTH / 2, CU_TENSOR_MAP_SWIZZLE_64B),
                 map_of(B, K, N, DEPTH, BOX, CU_TENSOR_MAP_SWIZZLE_128B)};
    cudaFuncSetAttribute(hopper, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
    cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {CLUSTER, 1, 1};
    cudaLaunchConfig_t config = {unsigned(CLUSTER * min(tiles, multiprocessors / CLUSTER)), THREADS,
                                 sizeof(Shared), nullptr, &cluster, 1};
    cudaLaunchKernelEx(&config, hopper, maps, (const unsigned*)codes, C, M, N, K);
    cudaFree(codes);
}
