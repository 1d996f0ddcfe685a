// Leaves out the rows that follow the last entry.
__global__ void multiply(const int* row_offsets, const int* columns, const float* values,
                         const float* x, float* y, int M, int nnz) {
    int m = blockIdx.x * blockDim.x + threadIdx.x;
    if (m >= M || row_offsets[m] == nnz) return;
    int first = row_offsets[m], end = row_offsets[m + 1];
    float sum = 0;
    for (int i = first; i < end; i++) sum += values[i] * x[columns[i]];
    y[m] = sum;
}

extern "C" void solve(const int* row_offsets, const int* columns, const float* values,
                      const float* x, float* y, int M, int N, int nnz) {
    multiply<<<(M + 255) / 256, 256>>>(row_offsets, columns, values, x, y, M, nnz);
}
