// A warp takes 32 rows, and streams through their entries without regard to where rows end, so
// every load of the matrix is coalesced and every lane has several gathers of x in flight.
//
// The products go to shared memory. There each lane adds up its own row, unless that is long, in
// which case the whole warp does.
constexpr int THREADS = 64;
constexpr int LOADS = 8;
constexpr int CHUNK = 32 * LOADS;
constexpr int LONG_ROW = 32;

__global__ void __launch_bounds__(THREADS)
multiply(const int* __restrict__ row_offsets, const int* __restrict__ columns,
         const float* __restrict__ values, const float* __restrict__ x, float* y, int M) {
    __shared__ float all_products[THREADS / 32][CHUNK];
    float* products = all_products[threadIdx.x / 32];
    int lane = threadIdx.x % 32, row = blockIdx.x * THREADS + threadIdx.x;
    int row_start = row_offsets[min(row, M)], row_end = row_offsets[min(row + 1, M)];
    int first = __shfl_sync(~0u, row_start, 0), end = __shfl_sync(~0u, row_end, 31);

    float total = 0;
    for (int start = first - first % 32; start < end; start += CHUNK) {
        // The matrix is read once, so it streams past the caches and leaves them to x.
        int column[LOADS];
        float value[LOADS];
#pragma unroll
        for (int j = 0; j < LOADS; j++) {
            int i = start + 32 * j + lane;
            bool inside = i >= first && i < end;
            column[j] = inside ? __ldcs(columns + i) : 0;
            value[j] = inside ? __ldcs(values + i) : 0;
        }
#pragma unroll
        for (int j = 0; j < LOADS; j++) value[j] *= x[column[j]];
#pragma unroll
        for (int j = 0; j < LOADS; j++) products[32 * j + lane] = value[j];
        __syncwarp();

        int from = max(row_start - start, 0), to = min(row_end - start, CHUNK);
        bool is_long = to - from > LONG_ROW;
        if (!is_long)
            for (int i = from; i < to; i++) total += products[i];
        for (unsigned rest = __ballot_sync(~0u, is_long); rest; rest &= rest - 1) {
            int owner = __ffs(rest) - 1, stop = __shfl_sync(~0u, to, owner);
            float sum = 0;
            for (int i = __shfl_sync(~0u, from, owner) + lane; i < stop; i += 32)
                sum += products[i];
            for (int mask = 16; mask > 0; mask /= 2) sum += __shfl_xor_sync(~0u, sum, mask);
            if (lane == owner) total += sum;
        }
        __syncwarp();
    }
    if (row < M) y[row] = total;
}

extern "C" void solve(const int* row_offsets, const int* columns, const float* values,
                      const float* x, float* y, int M, int N, int nnz) {
    multiply<<<(M + THREADS - 1) / THREADS, THREADS>>>(row_offsets, columns, values, x, y, M);
}
