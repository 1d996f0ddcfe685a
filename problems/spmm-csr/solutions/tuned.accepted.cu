// Every entry gathers a row of B, so the gathers are the cost, and they should hit in L2. The grid
// therefore works through B in slices of columns, each small enough to stay there.
//
// A few lanes take each row of C, with 16 bytes of the slice each. They load their entries together
// and share them by shuffles. A long row is instead split over the whole block.
constexpr int THREADS = 128;
constexpr int LANES = 8; // for each row
constexpr int GROUPS = THREADS / LANES;
constexpr int LONG_ROW = 64;

template <int WIDTH> struct __align__(4 * WIDTH) Piece {
    float at[WIDTH];
};

// A lane holds WIDTH columns, which must divide K.
template <int WIDTH>
__global__ void __launch_bounds__(THREADS, 8)
multiply(const int* __restrict__ row_offsets, const int* __restrict__ columns,
         const float* __restrict__ values, const float* __restrict__ B, float* C, int M, int K) {
    using Sums = Piece<WIDTH>;
    __shared__ Sums shares[GROUPS][LANES];
    int lane = threadIdx.x % LANES, group = threadIdx.x / LANES;
    int k = (blockIdx.y * LANES + lane) * WIDTH, first_row = blockIdx.x * GROUPS;
    const float* slice = B + min(k, K - WIDTH);

    // Adds up LANES entries in every `stride`. The groups of a warp keep in step.
    auto gather = [&](int start, int end, int stride) {
        Sums sums = {};
        auto entry = [&](auto* array, int i) {
            return i + lane < end ? __ldcs(array + i + lane) : 0;
        };
        int column = entry(columns, start);
        float value = entry(values, start);
        for (; __any_sync(~0u, start < end); start += stride) {
            Sums b[LANES];
#pragma unroll
            for (int j = 0; j < LANES; j++) {
                const float* from = slice + __shfl_sync(~0u, column, j, LANES) * K;
                b[j] = start + j < end ? *reinterpret_cast<const Sums*>(from) : Sums{};
            }
            float current = value;
            column = entry(columns, start + stride), value = entry(values, start + stride);
#pragma unroll
            for (int j = 0; j < LANES; j++) {
                float factor = __shfl_sync(~0u, current, j, LANES);
                for (int c = 0; c < WIDTH; c++) sums.at[c] += factor * b[j].at[c];
            }
        }
        return sums;
    };

    // Every warp reads all of the block's offsets, and so knows which rows are long.
    int listed = min(first_row + int(threadIdx.x % 32 % GROUPS), M);
    int starts = row_offsets[listed], ends = row_offsets[min(listed + 1, M)];
    unsigned long_rows = __ballot_sync(~0u, threadIdx.x % 32 < GROUPS && ends - starts > LONG_ROW);

    int start = __shfl_sync(~0u, starts, group), end = __shfl_sync(~0u, ends, group);
    Sums sums = gather(start, long_rows >> group & 1 ? start : end, LANES);
    for (; long_rows; long_rows &= long_rows - 1) {
        int owner = __ffs(long_rows) - 1;
        start = __shfl_sync(~0u, starts, owner), end = __shfl_sync(~0u, ends, owner);
        shares[group][lane] = gather(start + group * LANES, end, THREADS);
        __syncthreads();
        if (group == owner) {
            for (int g = 0; g < GROUPS; g++) {
                Sums share = shares[g][lane];
                for (int c = 0; c < WIDTH; c++) sums.at[c] += share.at[c];
            }
        }
        __syncthreads();
    }
    if (first_row + group < M && k < K)
        *reinterpret_cast<Sums*>(C + (first_row + group) * K + k) = sums;
}

extern "C" void solve(const int* row_offsets, const int* columns, const float* values,
                      const float* B, float* C, int M, int N, int K, int nnz) {
    int slice = LANES * (K % 4 == 0 ? 4 : 1);
    auto kernel = K % 4 == 0 ? multiply<4> : multiply<1>;
    dim3 grid((M + GROUPS - 1) / GROUPS, (K + slice - 1) / slice);
    kernel<<<grid, THREADS>>>(row_offsets, columns, values, B, C, M, K);
}
