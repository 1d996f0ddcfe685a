// Uses the approximation of GELU with tanh.
__global__ void gated(const float* input, float* output, int half) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= half) return;
    float value = input[i], gate = input[half + i];
    float inner = 0.79788456f * (gate + 0.044715f * gate * gate * gate);
    output[i] = value * 0.5f * gate * (1 + tanhf(inner));
}

extern "C" void solve(const float* input, float* output, int N) {
    gated<<<(N / 2 + 255) / 256, 256>>>(input, output, N / 2);
}
