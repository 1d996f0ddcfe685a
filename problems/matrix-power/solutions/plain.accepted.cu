// Squares for each bit of P below the highest, and multiplies by the input where that bit is set.
__global__ void multiply(const float* A, const float* B, float* C, int N) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= N || col >= N) return;
    float sum = 0;
    for (int k = 0; k < N; k++) sum += A[row * N + k] * B[k * N + col];
    C[row * N + col] = sum;
}

extern "C" void solve(const float* input, float* output, int N, int P) {
    size_t bytes = sizeof(float) * N * N;
    dim3 blocks((N + 15) / 16, (N + 15) / 16), threads(16, 16);
    float* square;
    cudaMalloc(&square, bytes);
    cudaMemcpy(output, input, bytes, cudaMemcpyDeviceToDevice);
    int highest = 1;
    while (2 * highest <= P) highest *= 2;
    for (int bit = highest / 2; bit > 0; bit /= 2) {
        multiply<<<blocks, threads>>>(output, output, square, N);
        if (P & bit) multiply<<<blocks, threads>>>(square, input, output, N);
        else cudaMemcpy(output, square, bytes, cudaMemcpyDeviceToDevice);
    }
    cudaFree(square);
}
