// A warp carries 32 rows through every layer in its registers. The sums that mma leaves are laid
// out as the left operand of the next product, so only the weights pass through shared memory, one
// layer ahead of their use. Narrow networks are padded with zeros to 64 neurons.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

constexpr int THREADS = 128, DOWN = 2, ROWS = THREADS / 32 * 16 * DOWN;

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

template <int WIDTH>
__global__ void __launch_bounds__(THREADS, 2)
forward(const half* __restrict__ x, const half* weights, const half* __restrict__ biases,
        half* output, int batch, int width, int pitch, int layers) {
    extern __shared__ __align__(128) uint4 memory[];
    auto* matrices = reinterpret_cast<Part<WIDTH, WIDTH>*>(memory);
    int lane = threadIdx.x % 32, t = lane % 4;
    int top = blockIdx.x * ROWS + threadIdx.x / 32 * 16 * DOWN + lane / 4;
    auto fetch = [&](int layer) {
        if (layer < layers)
            matrices[layer % 2].copy(weights + layer * width * pitch, width, pitch, pitch);
        __pipeline_commit();
    };
    fetch(0);

    // The lane's pair from each 8 columns of each of its rows.
    unsigned h[2 * DOWN][WIDTH / 32][4];
#pragma unroll
    for (int i = 0; i < 2 * DOWN; i++)
#pragma unroll
        for (int c = 0; c < WIDTH / 32; c++) {
            int row = top + 8 * i, col = 32 * c + 8 * t;
            uint4 chunk = row < batch && col < pitch ? *(uint4*)&x[row * pitch + col] : uint4{};
            h[i][c][0] = chunk.x, h[i][c][1] = chunk.y, h[i][c][2] = chunk.z, h[i][c][3] = chunk.w;
        }
#pragma unroll
    for (auto& row : h)
        for (auto& pairs : row) transpose_quad(pairs);

    for (int layer = 0; layer < layers; layer++) {
        float sums[DOWN][WIDTH / 8][4];
#pragma unroll
        for (int j = 0; j < WIDTH / 8; j++) {
            float2 bias = {};
            if (int col = 8 * j + 2 * t; col < width)
                bias = __half22float2(*(half2*)&biases[layer * width + col]);
            for (int i = 0; i < DOWN; i++)
                for (int e = 0; e < 4; e++) sums[i][j][e] = e % 2 ? bias.y : bias.x;
        }
        __pipeline_wait_prior(0);
        __syncthreads();
        fetch(layer + 1); // over the last layer's weights, which every warp has now left

#pragma unroll
        for (int k = 0; k < WIDTH / 16; k++)
#pragma unroll
            for (int j = 0; j < WIDTH / 8; j += 2) {
                unsigned b[4];
                load_transposed(b, matrices[layer % 2].at(16 * k + lane % 16, j + lane / 16));
                for (int i = 0; i < DOWN; i++) {
                    auto pair = [&](int r, int n) { return h[2 * i + r][k / 2][k % 2 * 2 + n]; };
                    unsigned a[] = {pair(0, 0), pair(1, 0), pair(0, 1), pair(1, 1)};
                    mma(sums[i][j], a, b[0], b[1]);
                    mma(sums[i][j + 1], a, b[2], b[3]);
                }
            }

        half2 floor = __float2half2_rn(layer + 1 < layers ? 0 : -INFINITY);
#pragma unroll
        for (int i = 0; i < 2 * DOWN; i++)
#pragma unroll
            for (int j = 0; j < WIDTH / 8; j++) {
                float* pair = &sums[i / 2][j][i % 2 * 2];
                half2 active = __hmax2(__floats2half2_rn(pair[0], pair[1]), floor);
                h[i][j / 4][j % 4] = reinterpret_cast<unsigned&>(active);
            }
    }

#pragma unroll
    for (int i = 0; i < 2 * DOWN; i++)
#pragma unroll
        for (int c = 0; c < WIDTH / 32; c++) {
            transpose_quad(h[i][c]);
            int row = top + 8 * i;
            if (row < batch) store(output + row * width, 32 * c + 8 * t, width, h[i][c]);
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

extern "C" void solve(const half* x, const half* weights, const half* biases, half* output,
                      int batch, int width, int layers) {
    Padded<half> inputs(x, batch, width), matrices(weights, layers * width, width);
    auto kernel = width > 64 ? forward<128> : forward<64>;
    int bytes = 2 * (width > 64 ? sizeof(Part<128, 128>) : sizeof(Part<64, 64>));
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    kernel<<<ceil_div(batch, ROWS), THREADS, bytes>>>(inputs.data, matrices.data, biases, output,
                                                      batch, width, inputs.cols, layers);
}
