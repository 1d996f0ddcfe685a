// Hopper's own way: the tensor memory accelerator (TMA) copies tiles, wgmma multiplies them
// straight out of shared memory, and the two blocks of a cluster share each tile of B.
//
// A block stays on its multiprocessor and takes one 128 x 256 tile of C after another. One warp
// only copies, into a ring of stages; two warpgroups only multiply, 64 rows each. The old values of
// C come through the same ring, behind the last slice of A and B, and are updated where they land.
// TMA reads zeros outside a matrix and writes nothing there, so ragged edges need no code. It does
// need rows that are multiples of 16 bytes: other sizes, and other devices, get the plain kernel.
#include <cuda.h>
#include <cuda_fp16.h>

constexpr int TILE_ROWS = 128, TILE_COLS = 256, DEPTH = 64, STAGES = 4, CLUSTER = 2;
constexpr int GROUPS = 2, WARPS = 4 * GROUPS, THREADS = 32 * (WARPS + 1);
constexpr int BOX = 64, BOXES = TILE_COLS / BOX; // a row of a box is the swizzle's 128 bytes

struct Stage {
    half a[TILE_ROWS][DEPTH];
    half b[BOXES][DEPTH][BOX]; // or a warpgroup's part of C, which has the same shape
};

struct Shared {
    Stage stages[STAGES];
    unsigned long long full[STAGES], empty[STAGES];
};

struct Maps {
    CUtensorMap a, b, old_c, new_c;
};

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

__device__ void copy_tile(Shared& shared, Cursor& at, const Maps& maps, int top, int left, int K) {
    for (int k = 0; k < K; k += DEPTH, at.advance()) {
        Stage& stage = shared.stages[at.stage];
        unsigned full = claim(shared, at, sizeof stage);
        load(stage.a, maps.a, top, k, full);
        for (int box = blockIdx.x % CLUSTER; box < BOXES; box += CLUSTER) {
            load_for_both(stage.b[box], maps.b, k, left + box * BOX, full);
        }
    }
    for (int group = 0; group < GROUPS; group++, at.advance()) {
        Stage& stage = shared.stages[at.stage];
        unsigned full = claim(shared, at, sizeof stage.b);
        for (int box = 0; box < BOXES; box++) {
            load(stage.b[box], maps.old_c, top + 64 * group, left + box * BOX, full);
        }
    }
}

// A swizzled matrix, as wgmma wants it described: groups of 8 rows lie 1,024 bytes apart, and the
// boxes of B one whole box apart.
__device__ unsigned long long describe(const void* start) {
    constexpr unsigned long long SWIZZLE_128 = 1, GROUP_STRIDE = 1024, BOX_STRIDE = DEPTH * BOX * 2;
    return SWIZZLE_128 << 62 | GROUP_STRIDE >> 4 << 32 | BOX_STRIDE >> 4 << 16 |
           (address(start) & 0x3FFFF) >> 4;
}

#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16(i + 16), SUMS_16(i + 32), SUMS_16(i + 48)
#define TEN(t) "%" #t "0,%" #t "1,%" #t "2,%" #t "3,%" #t "4,%" #t "5,%" #t "6,%" #t "7,%" #t "8,%" #t "9,"

// Starts 64 x 256 x 16. B's rows run along N, which wgmma calls transposed.
__device__ void multiply(float (&sums)[128], const void* a, const void* b) {
    asm volatile("wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {"
                 TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11)
                 "%120,%121,%122,%123,%124,%125,%126,%127}, %128, %129, 1, 1, 1, 0, 1;"
                 : SUMS_64(0), SUMS_64(64) : "l"(describe(a)), "l"(describe(b)));
}

// One slice is always in flight, so a stage is released a step after its products were started.
__device__ void multiply_tile(Shared& shared, Cursor& at, float (&sums)[128], int K) {
    int last = 0;
    for (int k = 0; k < K; k += DEPTH, at.advance()) {
        Stage& stage = shared.stages[at.stage];
        wait(&shared.full[at.stage], at.phase);
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
        for (int step = 0; step < DEPTH; step += 16) {
            multiply(sums, &stage.a[threadIdx.x / 128 * 64][step], stage.b[0][step]);
        }
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::: "memory");
        if (k > 0) release(&shared.empty[last]);
        last = at.stage;
    }
    asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS_64(0), SUMS_64(64) :: "memory");
    release(&shared.empty[last]);
}

// Each warp updates its own 16 rows, a box at a time, and sends them off.
__device__ void update(Stage& stage, const float (&sums)[128], const CUtensorMap& map, int top,
                       int left, float alpha, float beta) {
    int lane = threadIdx.x % 32, first = threadIdx.x % 128 / 32 * 16;
#pragma unroll
    for (int box = 0; box < BOXES; box++) {
#pragma unroll
        for (int i = 0; i < BOX / 2; i += 2) {
            int row = first + lane / 4 + i % 4 * 4, chunk = i / 4 ^ lane / 4;
            half2* pair = (half2*)&stage.b[box][row][8 * chunk + lane % 4 * 2];
            float2 old = __half22float2(*pair);
            *pair = __floats2half2_rn(alpha * sums[box * BOX / 2 + i] + beta * old.x,
                                      alpha * sums[box * BOX / 2 + i + 1] + beta * old.y);
        }
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
        __syncwarp();
        if (lane == 0) {
            asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                         :: "l"(&map), "r"(left + box * BOX), "r"(top + first),
                            "r"(address(stage.b[box][first])) : "memory");
        }
    }
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
    __syncwarp();
}

__device__ void cluster_sync() {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

#endif

__global__ void __launch_bounds__(THREADS, 1)
    hopper(const __grid_constant__ Maps maps, int across, int tiles, int K, float alpha, float beta) {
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
    for (int tile = blockIdx.x / CLUSTER; tile < tiles; tile += gridDim.x / CLUSTER) {
        int top = (tile / across * CLUSTER + blockIdx.x % CLUSTER) * TILE_ROWS;
        int left = tile % across * TILE_COLS;
        if (warp == WARPS) {
            if (threadIdx.x % 32 == 0) copy_tile(shared, at, maps, top, left, K);
            continue;
        }
        float sums[128] = {};
        multiply_tile(shared, at, sums, K);
        for (int group = 0; group < GROUPS; group++, at.advance()) {
            wait(&shared.full[at.stage], at.phase);
            if (group == warp / 4) {
                update(shared.stages[at.stage], sums, maps.new_c, top + 64 * group, left, alpha, beta);
            }
            release(&shared.empty[at.stage]);
        }
    }
    // The other block may still release this one's stages.
    cluster_sync();
#endif
}

__global__ void plain(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                      float beta) {
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= M || col >= N) return;
    float sum = 0;
    for (int k = 0; k < K; k++) sum += __half2float(A[row * K + k]) * __half2float(B[k * N + col]);
    C[row * N + col] = __float2half(alpha * sum + beta * __half2float(C[row * N + col]));
}

static CUtensorMap map_of(const half* matrix, int rows, int cols, unsigned box_rows) {
    CUtensorMap map;
    cuuint64_t sides[] = {cuuint64_t(cols), cuuint64_t(rows)}, stride = cols * sizeof(half);
    cuuint32_t box[] = {BOX, box_rows}, steps[] = {1, 1};
    cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, (void*)matrix, sides, &stride,
                           box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                           CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    return map;
}

extern "C" void solve(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                      float beta) {
    int major, clusters, multiprocessors;
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
    cudaDeviceGetAttribute(&clusters, cudaDevAttrClusterLaunch, 0);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    if (major != 9 || !clusters || N % 8 || K % 8) {
        plain<<<dim3((N + 31) / 32, (M + 7) / 8), dim3(32, 8)>>>(A, B, C, M, N, K, alpha, beta);
        return;
    }
    Maps maps = {map_of(A, M, K, TILE_ROWS), map_of(B, K, N, DEPTH), map_of(C, M, N, 64),
                 map_of(C, M, N, 16)};
    int across = (N + TILE_COLS - 1) / TILE_COLS;
    int tiles = across * ((M + CLUSTER * TILE_ROWS - 1) / (CLUSTER * TILE_ROWS));
    cudaFuncSetAttribute(hopper, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
    cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {CLUSTER, 1, 1};
    cudaLaunchConfig_t config = {unsigned(CLUSTER * min(tiles, multiprocessors / CLUSTER)), THREADS,
                                 sizeof(Shared), nullptr, &cluster, 1};
    cudaLaunchKernelEx(&config, hopper, maps, across, tiles, K, alpha, beta);
}
