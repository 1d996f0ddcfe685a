// FlashAttention in Hopper's own way. A thread has the tensor memory accelerator (TMA) copy tiles
// of K and V into a ring, and two warpgroups take 64 queries each through them. wgmma reads Q, K
// and V straight out of shared memory, and the weights out of the registers that held the scores.
// A warpgroup does the softmax of one tile while the tensor cores add the values of the one before.
//
// TMA pads narrow heads with zeros. A tile that overruns its head gets rows of the next, which the
// causal mask hides. Devices other than Hopper get a plain kernel.
#include <cuda.h>
#include <cuda_fp16.h>

constexpr int TILE = 128, WIDTH = 128;    // the queries or keys of a tile, and the widest head
constexpr int WARPS = 8;                  // two warpgroups
constexpr int THREADS = 32 * (WARPS + 4); // and a third, of which one thread copies
constexpr int STAGES = 6;                 // tiles in the ring, where K and V take turns

// Tiles are kept in boxes with rows of 128 bytes, which TMA swizzles to avoid bank conflicts.
constexpr int BOX = 64, BOXES = WIDTH / BOX;
using Tile = half[BOXES][TILE][BOX];

struct Shared {
    Tile q, ring[STAGES];
    // Barriers for the queries, and for each place in the ring. Each flips its phase once a lap.
    unsigned long long q_full, full[STAGES], empty[STAGES];
};

struct Maps {
    CUtensorMap q, k, v;
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

__device__ unsigned address(const void* shared) { return __cvta_generic_to_shared(shared); }

__device__ void init(unsigned long long* barrier, int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;"
                 " fence.mbarrier_init.release.cluster; fence.proxy.async.shared::cta;"
                 :: "r"(address(barrier)), "r"(arrivals) : "memory");
}

// Waits until the barrier has completed the given lap. Lap -1 counts as complete from the start.
__device__ void wait(const unsigned long long* barrier, int lap) {
    for (int done = 0; !done;)
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2;"
                     " selp.s32 %0, 1, 0, p; }"
                     : "=r"(done) : "r"(address(barrier)), "r"(lap & 1) : "memory");
}

// Starts to copy the tile from `row` on. Its bytes are counted off at the barrier as they land.
__device__ void copy(Tile& to, const CUtensorMap& map, int row, unsigned long long* barrier) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
                 :: "r"(address(barrier)), "r"(int(sizeof to)) : "memory");
    for (int box = 0; box < BOXES; box++)
        asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                     " [%0], [%1, {%2, %3}], [%4];"
                     :: "r"(address(to[box])), "l"(&map), "r"(box * BOX), "r"(row),
                        "r"(address(barrier)) : "memory");
}

// One thread feeds the ring. Its entry 2 j is a tile of keys, and 2 j + 1 their values. The tile on
// the diagonal comes first, which keeps the mask out of the main loop.
__device__ void fetch_all(Shared& shared, const Maps& maps, int first_row, int diagonal) {
    copy(shared.q, maps.q, first_row + diagonal * TILE, &shared.q_full);
    for (int n = 0; n < 2 * (diagonal + 1); n++) {
        wait(&shared.empty[n % STAGES], n / STAGES - 1);
        int row = first_row + (diagonal - n / 2) * TILE;
        copy(shared.ring[n % STAGES], n % 2 ? maps.v : maps.k, row, &shared.full[n % STAGES]);
    }
}

__device__ const Tile& acquire(Shared& shared, unsigned n) {
    wait(&shared.full[n % STAGES], n / STAGES);
    return shared.ring[n % STAGES];
}

__device__ void release(Shared& shared, unsigned n) {
    if (threadIdx.x % 32 == 0)
        asm volatile("mbarrier.arrive.shared.b64 _, [%0];"
                     :: "r"(address(&shared.empty[n % STAGES])) : "memory");
}

// wgmma finds an operand by a descriptor: its swizzle, and then in units of 16 bytes the distance
// between groups of 8 rows, the distance between boxes, and its address.
__device__ unsigned long long describe(const void* start) {
    constexpr unsigned long long SWIZZLE_128 = 1, GROUP_STRIDE = 1024, BOX_STRIDE = TILE * BOX * 2;
    return SWIZZLE_128 << 62 | GROUP_STRIDE >> 4 << 32 | BOX_STRIDE >> 4 << 16 |
           (address(start) & 0x3FFFF) >> 4;
}

// A thread's share of a 64 x 128 product. Lane 4 g + t has columns 2 t and 2 t + 1 of every eight,
// in rows g and g + 8 of its warp's 16. Rounded and paired, those are its share of a left operand.
using Product = float[64];
using Weights = unsigned[32];

// The instruction names each of those registers.
#define EACH_4(as, x, i) as(x[i]), as(x[i + 1]), as(x[i + 2]), as(x[i + 3])
#define EACH_16(as, x, i) \
    EACH_4(as, x, i), EACH_4(as, x, i + 4), EACH_4(as, x, i + 8), EACH_4(as, x, i + 12)
#define EACH(as, x) EACH_16(as, x, 0), EACH_16(as, x, 16), EACH_16(as, x, 32), EACH_16(as, x, 48)
#define TEN(t) "%" #t "0,%" #t "1,%" #t "2,%" #t "3,%" #t "4," \
               "%" #t "5,%" #t "6,%" #t "7,%" #t "8,%" #t "9,"
#define WGMMA "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {" \
              TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) "%60,%61,%62,%63}, "

// Starts to score the warpgroup's queries against a tile of keys. The first flag says whether to
// add to the registers. The others say: negate neither operand, and transpose neither.
__device__ void start_scores(Product& scores, const Tile& q, int group, const Tile& k) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int c = 0; c < WIDTH; c += 16) {
        auto a = describe(&q[c / BOX][64 * group][c % BOX]), b = describe(&k[c / BOX][0][c % BOX]);
        if (c == 0)
            asm volatile(WGMMA "%64, %65, 0, 1, 1, 0, 0;" : EACH("=f", scores) : "l"(a), "l"(b));
        else
            asm volatile(WGMMA "%64, %65, 1, 1, 1, 0, 0;" : EACH("+f", scores) : "l"(a), "l"(b));
    }
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Starts to add the weighted values. The rows of V run across the product, which the last flag
// calls transposed. Naming the registers keeps every write to them ahead of the fence.
__device__ void start_sums(Product& sums, Weights& p, const Tile& v) {
    asm volatile("wgmma.fence.sync.aligned;"
                 : EACH("+f", sums), EACH_16("+r", p, 0), EACH_16("+r", p, 16) :: "memory");
#pragma unroll
    for (int key = 0; key < TILE; key += 16)
        asm volatile(WGMMA "{%64, %65, %66, %67}, %68, 1, 1, 1, 1;"
                     : EACH("+f", sums) : EACH_4("r", p, key / 4), "l"(describe(v[0][key])));
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits for a product, but not for the LATER ones that were started after it. Naming it keeps the
// compiler from reading it before the wait.
template <int LATER = 0> __device__ void await(Product& product) {
    asm volatile("wgmma.wait_group.sync.aligned %64;"
                 : EACH("+f", product) : "n"(LATER) : "memory");
}

// One instruction. exp2f adds three more, for results that are too small to count here.
__device__ float fast_exp2(float x) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

// The four lanes of a quad share a row of a product.
__device__ float quad_max(float x) {
    x = fmaxf(x, __shfl_xor_sync(~0u, x, 1));
    return fmaxf(x, __shfl_xor_sync(~0u, x, 2));
}

__device__ float quad_sum(float x) {
    x += __shfl_xor_sync(~0u, x, 1);
    return x + __shfl_xor_sync(~0u, x, 2);
}

// Each lane of a quad has one pair in every 8 columns of a row. This trades four such pairs for 8
// whole columns, and back again.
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

// Hides the keys that come after their query, in the tile on the diagonal.
__device__ void mask(Product& scores) {
    int lane = threadIdx.x % 32, ahead = lane % 4 * 2 - (int(threadIdx.x) / 32 * 16 + lane / 4);
#pragma unroll
    for (int i = 0; i < 64; i++)
        if (ahead + i / 4 * 8 + i % 2 > i / 2 % 2 * 8) scores[i] = -INFINITY;
}

// A lane's part of the online softmax of its two queries.
struct Softmax {
    float scale; // turns a score into a power of 2
    float greatest[2] = {-INFINITY, -INFINITY}, total[2] = {}, fade[2] = {};

    // Turns a tile of scores into weights, and notes how much the earlier keys fade.
    __device__ void weigh(Product& s) {
#pragma unroll
        for (int r = 0; r < 2; r++) {
            float top = greatest[r];
#pragma unroll
            for (int i = 2 * r; i < 64; i += 4) top = fmaxf(top, fmaxf(s[i], s[i + 1]));
            top = quad_max(top);
            fade[r] = fast_exp2((greatest[r] - top) * scale);
            greatest[r] = top;
            total[r] *= fade[r];
        }
#pragma unroll
        for (int i = 0; i < 64; i++) {
            float shift = -greatest[i / 2 % 2] * scale;
            total[i / 2 % 2] += s[i] = fast_exp2(fmaf(s[i], scale, shift));
        }
    }

    __device__ void rescale(Product& sums) const {
#pragma unroll
        for (int i = 0; i < 64; i++) sums[i] *= fade[i / 2 % 2];
    }
};

__device__ void round_weights(Weights& weights, const Product& exact) {
#pragma unroll
    for (int i = 0; i < 32; i++) weights[i] = pack(exact[2 * i], exact[2 * i + 1]);
}

// Takes the warpgroup's queries through all their keys. The sums run one tile behind the scores.
__device__ void attend_all(Shared& shared, int group, int diagonal, Softmax& softmax,
                           Product& sums) {
    Product scores;
    Weights weights;
    wait(&shared.q_full, 0);
    start_scores(scores, shared.q, group, acquire(shared, 0));
    await(scores);
    release(shared, 0);
    mask(scores);
    softmax.weigh(scores);
    round_weights(weights, scores);
    const Tile* values = &acquire(shared, 1);
    for (int j = 1; j <= diagonal; j++) {
        start_scores(scores, shared.q, group, acquire(shared, 2 * j));
        start_sums(sums, weights, *values);
        await<1>(scores);
        release(shared, 2 * j);
        softmax.weigh(scores);
        // The loop in this wait keeps the compiler from moving the next one above the softmax.
        values = &acquire(shared, 2 * j + 1);
        await(sums);
        release(shared, 2 * j - 1);
        softmax.rescale(sums);
        round_weights(weights, scores);
    }
    start_sums(sums, weights, *values);
    await(sums);
}

// Writes the first `rows` rows of the block's tile, 16 bytes at a time.
__device__ void write(half* corner, int rows, int d, const Product& sums, const Softmax& softmax) {
#pragma unroll
    for (int r = 0; r < 2; r++) {
        float share = 1 / quad_sum(softmax.total[r]);
        int row = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4 + 8 * r;
#pragma unroll
        for (int c = 0; c < WIDTH / 8; c += 4) {
            unsigned pairs[4];
            for (int j = 0; j < 4; j++) {
                const float* pair = &sums[4 * (c + j) + 2 * r];
                pairs[j] = pack(pair[0] * share, pair[1] * share);
            }
            transpose_quad(pairs);
            int col = 8 * (c + threadIdx.x % 4);
            if (row < rows && col < d)
                *(uint4*)&corner[row * d + col] = {pairs[0], pairs[1], pairs[2], pairs[3]};
        }
    }
}

#endif

__global__ void __launch_bounds__(THREADS, 1)
attend(const __grid_constant__ Maps maps, half* output, int seq_len, int d, float scale) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    extern __shared__ __align__(1024) char memory[]; // the swizzle goes by address
    Shared& shared = reinterpret_cast<Shared&>(memory);
    int first_row = blockIdx.x * seq_len;
    int diagonal = gridDim.y - 1 - blockIdx.y; // the longest rows start first

    // `full` waits for the copying thread and its bytes, and `empty` for a lane of each other warp.
    if (threadIdx.x == 0) init(&shared.q_full, 1);
    if (threadIdx.x < STAGES) {
        init(&shared.full[threadIdx.x], 1);
        init(&shared.empty[threadIdx.x], WARPS);
    }
    __syncthreads();

    // The shuffle shows the compiler that a whole warp takes the same path.
    int group = __shfl_sync(~0u, threadIdx.x / 128, 0);
    if (group == WARPS / 4) {
        // The others hold scores, weights and sums at once, so they get this warpgroup's registers.
        asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
        if (threadIdx.x == 32 * WARPS) fetch_all(shared, maps, first_row, diagonal);
    } else {
        asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
        Softmax softmax = {scale};
        Product sums = {};
        attend_all(shared, group, diagonal, softmax, sums);
        int top = diagonal * TILE;
        write(output + (first_row + top) * d, seq_len - top, d, sums, softmax);
    }
#endif
}

// A warp has one query, and each lane every 32nd column.
__global__ void plain(const half* Q, const half* K, const half* V, half* output, int d,
                      float scale) {
    int lane = threadIdx.x, first_row = blockIdx.y * gridDim.x, query = first_row + blockIdx.x;
    float greatest = -INFINITY, total = 0, sums[WIDTH / 32] = {};
    for (int key = first_row; key <= query; key++) {
        float score = 0;
        for (int c = lane; c < d; c += 32) score += float(Q[query * d + c]) * float(K[key * d + c]);
        for (int mask = 16; mask > 0; mask /= 2) score += __shfl_xor_sync(~0u, score, mask);
        float top = fmaxf(greatest, score);
        float fade = exp2f((greatest - top) * scale), weight = exp2f((score - top) * scale);
        greatest = top;
        total = total * fade + weight;
        for (int n = 0; n < WIDTH / 32; n++)
            if (int c = lane + 32 * n; c < d)
                sums[n] = sums[n] * fade + weight * float(V[key * d + c]);
    }
    for (int n = 0; n < WIDTH / 32; n++)
        if (int c = lane + 32 * n; c < d) output[query * d + c] = sums[n] / total;
}

// The emulator has Hopper's number but not wgmma. It has no clusters either, which tells it apart.
static bool is_hopper() {
    int major, clusters;
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
    cudaDeviceGetAttribute(&clusters, cudaDevAttrClusterLaunch, 0);
    return major == 9 && clusters;
}

// Describes a matrix and its boxes to TMA, which works out the addresses and the swizzle.
static CUtensorMap map_of(const half* matrix, int rows, int cols) {
    CUtensorMap map;
    cuuint64_t sides[] = {cuuint64_t(cols), cuuint64_t(rows)}, stride = cols * sizeof(half);
    cuuint32_t box[] = {BOX, TILE}, steps[] = {1, 1};
    cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, (void*)matrix, sides, &stride,
                           box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                           CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    return map;
}

extern "C" void solve(const half* Q, const half* K, const half* V, half* output, int heads,
                      int seq_len, int head_dim) {
    float scale = M_LOG2E / sqrt(head_dim);
    if (!is_hopper()) {
        plain<<<dim3(seq_len, heads), 32>>>(Q, K, V, output, head_dim, scale);
        return;
    }
    int rows = heads * seq_len;
    Maps maps = {map_of(Q, rows, head_dim), map_of(K, rows, head_dim), map_of(V, rows, head_dim)};
    // A kernel has to ask before it may have more than 48 KiB of shared memory.
    cudaFuncSetAttribute(attend, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
    dim3 grid(heads, (seq_len + TILE - 1) / TILE);
    attend<<<grid, THREADS, sizeof(Shared)>>>(maps, output, seq_len, head_dim, scale);
}
