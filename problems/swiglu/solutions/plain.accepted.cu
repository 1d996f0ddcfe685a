// One thread for each output.
__global__ void gated(const float* input, float* output, int half) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= half) return;
    float gate = input[i], value = input[half + i];
    output[i] = gate / (1 + expf(-gate)) * value;
}

extern "C" void solve(const float* input, float* output, int N) {
    gated<<<(N / 2 + 255) / 256, 256>>>(input, output, N / 2);
}
