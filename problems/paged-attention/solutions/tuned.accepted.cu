// Each warp takes a run of pages for one head of the cache, and all the queries that share that
// head, so the cache is read once. A second kernel merges the runs.
//
// The queries are the first rows of a tensor-core tile. Most of the tile is wasted, but it takes so
// few instructions that the warps do little else than keep copies in flight.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

constexpr int PAGE = 16, RUN = 16, STAGES = 3, THREADS = 32;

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

// Rows of halves, in chunks of 8. Each row shuffles its chunks in its own way, which puts the eight
// rows that ldmatrix reads in different banks, and wastes no room on padding.
template <int HEIGHT, int WIDTH> struct Part {
    static constexpr int CHUNKS = WIDTH / 8;
    uint4 chunks[HEIGHT][CHUNKS];

    __device__ uint4* at(int row, int chunk) { return &chunks[row][chunk ^ (row & 7)]; }

    // Starts to copy the top left corner of a matrix, with zeros past its edges.
    __device__ void copy(const half* matrix, int rows, int cols, int stride) {
        int first = threadIdx.x / CHUNKS, chunk = threadIdx.x % CHUNKS;
        matrix += first * stride + 8 * chunk;
        rows = 8 * chunk < cols ? rows - first : 0;
#pragma unroll
        for (int r = 0; r < HEIGHT; r += THREADS / CHUNKS)
            copy_async(at(first + r % 8, chunk) + (r & ~7) * CHUNKS, matrix + r * stride, r < rows);
    }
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

// Adds a 16 x 8 x 16 product.
__device__ void mma(float* sum, const unsigned (&a)[4], unsigned b0, unsigned b1) {
#if __CUDA_ARCH__ < 800
    // Turing's instruction goes half as far.
    for (int k = 0; k < 2; k++)
        asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
            "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
            : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
            : "r"(a[2 * k]), "r"(a[2 * k + 1]), "r"(k ? b1 : b0));
#else
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
#endif
}

// One instruction. exp2f adds three more, for results that are too small to count here.
__device__ float fast_exp2(float x) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

// The four lanes of a quad share a row of an mma's result.
__device__ float quad_max(float x) {
    x = fmaxf(x, __shfl_xor_sync(~0u, x, 1));
    return fmaxf(x, __shfl_xor_sync(~0u, x, 2));
}

__device__ float quad_sum(float x) {
    x += __shfl_xor_sync(~0u, x, 1);
    return x + __shfl_xor_sync(~0u, x, 2);
}

// Takes a tile of scores into the online softmax of one of the lane's queries, and leaves their
// weights. `scale` turns a score into a power of 2. Returns how much the earlier keys fade.
template <int GROUPS>
__device__ float weigh(float (&scores)[GROUPS][4], int r, float scale, float& greatest,
                       float& total) {
    float top = greatest;
    for (auto& s : scores) top = fmaxf(top, fmaxf(s[2 * r], s[2 * r + 1]));
    top = quad_max(top);
    float fade = fast_exp2((greatest - top) * scale), shift = -top * scale;
    greatest = top;
    total *= fade;
    for (auto& s : scores)
        for (int e = 2 * r; e < 2 * r + 2; e++) total += s[e] = fast_exp2(s[e] * scale + shift);
    return fade;
}

__device__ unsigned pack(float first, float second) {
    half2 pair = __floats2half2_rn(first, second);
    return reinterpret_cast<unsigned&>(pair);
}

struct Shape {
    int q_heads, kv_heads, head_dim, max_pages, max_runs;
};

// For each query and run: the weighted sum of values; the greatest score and the sum of weights.
struct Partials {
    float* sums;
    float2* totals;
};

// The grid is (heads of the cache, sequences, runs). Narrow heads are padded with zeros to WIDTH.
template <int WIDTH>
__global__ void __launch_bounds__(THREADS)
attend(const half* Q, const half* k_cache, const half* v_cache, const int* page_table,
       const int* seq_lens, Partials partials, Shape shape) {
    __shared__ Part<PAGE, WIDTH> keys[STAGES], values[STAGES];
    int head = blockIdx.x, b = blockIdx.y, run = blockIdx.z, d = shape.head_dim;
    int lane = threadIdx.x, g = lane / 4, t = lane % 4;
    int tokens = min(seq_lens[b] - run * RUN * PAGE, RUN * PAGE), pages = ceil_div(tokens, PAGE);
    if (tokens <= 0) return;

    int lane_page = lane < pages ? page_table[b * shape.max_pages + run * RUN + lane] : 0;
    auto fetch = [&](int n) {
        if (n < pages) {
            int stride = shape.kv_heads * d;
            int start = __shfl_sync(~0u, lane_page, n) * PAGE * stride + head * d;
            keys[n % STAGES].copy(k_cache + start, tokens - n * PAGE, d, stride);
            values[n % STAGES].copy(v_cache + start, tokens - n * PAGE, d, stride);
        }
        __pipeline_commit();
    };
    for (int n = 0; n < STAGES; n++) fetch(n);

    // Quad g has the group's query g.
    int group = shape.q_heads / shape.kv_heads, query = b * shape.q_heads + head * group + g;
    unsigned q[WIDTH / 8];
#pragma unroll
    for (int c = 0; c < WIDTH / 8; c++)
        q[c] = g < group && 8 * c < d ? *(unsigned*)&Q[query * d + 8 * c + 2 * t] : 0;

    float sums[WIDTH / 8][4] = {}, greatest = -INFINITY, total = 0, scale = M_LOG2E / sqrtf(d);
    for (int n = 0; n < pages; n++) {
        __pipeline_wait_prior(STAGES - 1);
        __syncwarp();
        float scores[2][4] = {};
        unsigned f[4];
#pragma unroll
        for (int c = 0; c < WIDTH / 8; c += 2) {
            load_fragments(f, keys[n % STAGES].at(lane % 16, c + lane / 16));
            for (int j = 0; j < 2; j++) mma(scores[j], {q[c], 0, q[c + 1], 0}, f[j], f[j + 2]);
        }
        for (int j = 0; j < 2; j++)
            for (int e = 0; e < 2; e++)
                if (n * PAGE + 8 * j + 2 * t + e >= tokens) scores[j][e] = -INFINITY;

        float fade = weigh(scores, 0, scale, greatest, total);
        for (auto& sum : sums) sum[0] *= fade, sum[1] *= fade;
        unsigned p[] = {pack(scores[0][0], scores[0][1]), 0, pack(scores[1][0], scores[1][1]), 0};
#pragma unroll
        for (int c = 0; c < WIDTH / 8; c += 2) {
            load_transposed(f, values[n % STAGES].at(lane % 16, c + lane / 16));
            for (int j = 0; j < 2; j++) mma(sums[c + j], p, f[2 * j], f[2 * j + 1]);
        }
        __syncwarp();
        fetch(n + STAGES);
    }

    total = quad_sum(total);
    if (g >= group) return;
    int slot = query * shape.max_runs + run;
    if (t == 0) partials.totals[slot] = {greatest * scale, total};
#pragma unroll
    for (int c = 0; c < WIDTH / 8; c++)
        if (8 * c < d)
            *(float2*)&partials.sums[slot * d + 8 * c + 2 * t] = {sums[c][0], sums[c][1]};
}

// A block for each query, and a thread for each column.
__global__ void merge(Partials partials, const int* seq_lens, half* output, Shape shape) {
    int query = blockIdx.y * shape.q_heads + blockIdx.x, first = query * shape.max_runs;
    int runs = ceil_div(seq_lens[blockIdx.y], RUN * PAGE), d = shape.head_dim;
    float greatest = -INFINITY, total = 0, sum = 0;
#pragma unroll 8
    for (int slot = first; slot < first + runs; slot++) {
        float2 part = partials.totals[slot];
        float top = fmaxf(greatest, part.x);
        float fade = fast_exp2(greatest - top), weight = fast_exp2(part.x - top);
        greatest = top;
        total = total * fade + part.y * weight;
        sum = sum * fade + partials.sums[slot * d + threadIdx.x] * weight;
    }
    output[query * d + threadIdx.x] = sum / total;
}

extern "C" void solve(const half* Q, const half* k_cache, const half* v_cache,
                      const int* page_table, const int* seq_lens, half* output, int batch,
                      int q_heads, int kv_heads, int head_dim, int max_pages) {
    Shape shape{q_heads, kv_heads, head_dim, max_pages, ceil_div(max_pages, RUN)};
    int slots = batch * q_heads * shape.max_runs;
    Partials partials;
    cudaMalloc(&partials.sums, slots * (head_dim * sizeof(float) + sizeof(float2)));
    partials.totals = reinterpret_cast<float2*>(partials.sums + slots * head_dim);
    auto kernel = head_dim > 64 ? attend<128> : attend<64>;
    kernel<<<dim3(kv_heads, batch, shape.max_runs), THREADS>>>(Q, k_cache, v_cache, page_table,
                                                               seq_lens, partials, shape);
    merge<<<dim3(q_heads, batch), head_dim>>>(partials, seq_lens, output, shape);
    cudaFree(partials.sums);
}
