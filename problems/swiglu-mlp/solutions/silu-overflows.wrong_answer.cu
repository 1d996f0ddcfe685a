// Writes SiLU with exp(z) above and below, which is NaN where that overflows.
__global__ void widen(const float* x, const float* W_gate, const float* W_up, float* hidden, int M,
                      int d_model, int d_ffn) {
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    int m = blockIdx.y * blockDim.y + threadIdx.y;
    if (m >= M || j >= d_ffn) return;
    float gate = 0, up = 0;
    for (int i = 0; i < d_model; i++) {
        gate += x[m * d_model + i] * W_gate[i * d_ffn + j];
        up += x[m * d_model + i] * W_up[i * d_ffn + j];
    }
    hidden[m * d_ffn + j] = gate * (expf(gate) / (1 + expf(gate))) * up;
}

__global__ void narrow(const float* hidden, const float* W_down, float* output, int M, int d_model,
                       int d_ffn) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int m = blockIdx.y * blockDim.y + threadIdx.y;
    if (m >= M || i >= d_model) return;
    float sum = 0;
    for (int j = 0; j < d_ffn; j++) sum += hidden[m * d_ffn + j] * W_down[j * d_model + i];
    output[m * d_model + i] = sum;
}

extern "C" void solve(const float* x, const float* W_gate, const float* W_up, const float* W_down,
                      float* output, int M, int d_model, int d_ffn) {
    float* hidden;
    cudaMalloc(&hidden, sizeof(float) * M * d_ffn);
    dim3 threads(16, 16);
    int rows = (M + 15) / 16;
    widen<<<dim3((d_ffn + 15) / 16, rows), threads>>>(x, W_gate, W_up, hidden, M, d_model, d_ffn);
    narrow<<<dim3((d_model + 15) / 16, rows), threads>>>(hidden, W_down, output, M, d_model, d_ffn);
    cudaFree(hidden);
}
