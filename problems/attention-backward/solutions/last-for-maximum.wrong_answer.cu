// Subtracts the last score of a row in place of the greatest.
struct Matrix {
    const float* data;
    int row_stride, column_stride;
};

__global__ void product(Matrix a, Matrix b, float* out, int rows, int inner, int columns) {
    int at = blockIdx.x * blockDim.x + threadIdx.x, r = at / columns, c = at % columns;
    if (r >= rows) return;
    float sum = 0;
    for (int k = 0; k < inner; k++)
        sum += a.data[r * a.row_stride + k * a.column_stride] *
               b.data[k * b.row_stride + c * b.column_stride];
    out[at] = sum;
}

static void multiply(Matrix a, Matrix b, float* out, int rows, int inner, int columns) {
    product<<<(rows * columns + 255) / 256, 256>>>(a, b, out, rows, inner, columns);
}

// One thread for each query: turns its dot products into P, and its dP into dS / sqrt(d).
__global__ void through_softmax(float* P, float* dS, int M, int N, float scale) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M) return;
    float *p = P + i * N, *g = dS + i * N, top = -INFINITY, total = 0, delta = 0;
    top = p[N - 1];
    for (int j = 0; j < N; j++) total += p[j] = expf((p[j] - top) * scale);
    for (int j = 0; j < N; j++) delta += (p[j] /= total) * g[j];
    for (int j = 0; j < N; j++) g[j] = p[j] * (g[j] - delta) * scale;
}

extern "C" void solve(const float* Q, const float* K, const float* V, const float* dO, float* dQ,
                      float* dK, float* dV, int M, int N, int d) {
    float* P;
    cudaMalloc(&P, 2 * sizeof(float) * M * N);
    float* dS = P + M * N;
    multiply({Q, d, 1}, {K, 1, d}, P, M, d, N);
    multiply({dO, d, 1}, {V, 1, d}, dS, M, d, N);
    through_softmax<<<(M + 31) / 32, 32>>>(P, dS, M, N, 1 / sqrtf(d));
    multiply({dS, N, 1}, {K, d, 1}, dQ, M, N, d);
    multiply({dS, 1, N}, {Q, d, 1}, dK, N, M, d);
    multiply({P, 1, N}, {dO, d, 1}, dV, N, M, d);
    cudaFree(P);
}
