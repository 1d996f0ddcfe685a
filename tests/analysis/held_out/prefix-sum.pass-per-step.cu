// A launch for each doubling of the distance, over the whole array.
__global__ void step(const float* from, float* to, int distance, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) to[i] = i >= distance ? from[i] + from[i - distance] : from[i];
}

extern "C" void solve(const float* input, float* output, int N) {
    float *spare, *to = output;
    cudaMalloc(&spare, N * sizeof(float));
    const float* from = input;
    for (int distance = 1; distance < N; distance *= 2) {
        step<<<(N + 255) / 256, 256>>>(from, to, distance, N);
        from = to;
        to = to == output ? spare : output;
    }
    if (from != output) cudaMemcpy(output, from, N * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(spare);
}
