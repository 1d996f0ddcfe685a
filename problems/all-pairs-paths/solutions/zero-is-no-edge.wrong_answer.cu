// Takes a length of 0 for a missing edge.
__global__ void relax(float* d, int N, int k) {
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    int i = blockIdx.y * blockDim.y + threadIdx.y;
    if (i >= N || j >= N) return;
    float through = d[i * N + k] + d[k * N + j];
    if (d[i * N + k] != 0 && d[k * N + j] != 0 && through < d[i * N + j]) d[i * N + j] = through;
}

extern "C" void solve(const float* dist, float* output, int N) {
    cudaMemcpy(output, dist, N * N * sizeof(float), cudaMemcpyDeviceToDevice);
    for (int k = 0; k < N; k++)
        relax<<<dim3((N + 31) / 32, (N + 7) / 8), dim3(32, 8)>>>(output, N, k);
}
