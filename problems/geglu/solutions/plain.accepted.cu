// One thread for each output.
__global__ void gated(const float* input, float* output, int half) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= half) return;
    float value = input[i], gate = input[half + i];
    output[i] = value * 0.5f * gate * (1 + erff(gate * 0.70710678f));
}

extern "C" void solve(const float* input, float* output, int N) {
    gated<<<(N / 2 + 255) / 256, 256>>>(input, output, N / 2);
}
