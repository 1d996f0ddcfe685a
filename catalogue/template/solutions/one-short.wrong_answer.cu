// Stops one element early.
__global__ void scale(const float* input, float* output, float factor, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N - 1) output[i] = input[i] * factor;
}

extern "C" void solve(const float* input, float* output, float factor, int N) {
    scale<<<(N + 255) / 256, 256>>>(input, output, factor, N);
}
