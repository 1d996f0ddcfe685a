// Writes nothing for an empty row.
__global__ void multiply(const int* row_offsets, const int* columns, const float* values,
                         const float* x, float* y, int M) {
    int m = blockIdx.x * blockDim.x + threadIdx.x;
    if (m >= M) return;
    int first = row_offsets[m], end = row_offsets[m + 1];
    if (first == end) return;
    float sum = 0;
    for (int i = first; i < end; i++) sum += values[i] * x[columns[i]];
    y[m] = sum;
}

extern "C" void solve(const int* row_offsets, const int* columns, const float* values,
                      const float* x, float* y, int M, int N, int nnz) {
    multiply<<<(M + 255) / 256, 256>>>(row_offsets, columns, values, x, y, M);
}
