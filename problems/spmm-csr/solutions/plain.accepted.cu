// One thread for each element of C.
__global__ void multiply(const int* row_offsets, const int* columns, const float* values,
                         const float* B, float* C, int M, int K) {
    int at = blockIdx.x * blockDim.x + threadIdx.x, m = at / K, k = at % K;
    if (m >= M) return;
    int first = row_offsets[m], end = row_offsets[m + 1];
    float sum = 0;
    for (int i = first; i < end; i++) sum += values[i] * B[columns[i] * K + k];
    C[at] = sum;
}

extern "C" void solve(const int* row_offsets, const int* columns, const float* values,
                      const float* B, float* C, int M, int N, int K, int nnz) {
    multiply<<<(M * K + 255) / 256, 256>>>(row_offsets, columns, values, B, C, M, K);
}
