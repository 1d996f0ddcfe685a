// Divides the scale by the rank, as if it were LoRA's alpha.
__device__ float dot(const float* a, const float* b, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}

__global__ void down(const float* x, const float* A, float* thin, int batch, int d_in, int rank) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    int b = blockIdx.y * blockDim.y + threadIdx.y;
    if (b < batch && r < rank) thin[b * rank + r] = dot(x + b * d_in, A + r * d_in, d_in);
}

__global__ void combine(const float* x, const float* W, const float* thin, const float* B,
                        float* output, int batch, int d_in, int d_out, int rank, float scale) {
    int o = blockIdx.x * blockDim.x + threadIdx.x;
    int b = blockIdx.y * blockDim.y + threadIdx.y;
    if (b >= batch || o >= d_out) return;
    output[b * d_out + o] =
        dot(x + b * d_in, W + o * d_in, d_in) +
        scale / rank * dot(thin + b * rank, B + o * rank, rank);
}

extern "C" void solve(const float* x, const float* W, const float* A, const float* B, float* output,
                      int batch, int d_in, int d_out, int rank, float lora_scale) {
    float* thin;
    cudaMalloc(&thin, sizeof(float) * batch * rank);
    dim3 threads(8, 16);
    int rows = (batch + 15) / 16;
    down<<<dim3((rank + 7) / 8, rows), threads>>>(x, A, thin, batch, d_in, rank);
    combine<<<dim3((d_out + 7) / 8, rows), threads>>>(x, W, thin, B, output, batch, d_in, d_out,
                                                      rank, lora_scale);
    cudaFree(thin);
}
