// Three streams, each of which clears, copies into and adds to its own third.
__global__ void add_to(const float* B, float* C, int count) {
    for (int i = blockIdx.x * 256 + threadIdx.x; i < count; i += gridDim.x * 256) C[i] += B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    for (int first = 0, each = N / 3 + 1; first < N; first += each) {
        int count = min(each, N - first);
        cudaStream_t stream;
        cudaStreamCreate(&stream);
        cudaMemsetAsync(C + first, 0, count * sizeof(float), stream);
        cudaMemcpyAsync(C + first, A + first, count * sizeof(float), cudaMemcpyDefault, stream);
        add_to<<<512, 256, 0, stream>>>(B + first, C + first, count);
    }
    cudaDeviceSynchronize();
}
