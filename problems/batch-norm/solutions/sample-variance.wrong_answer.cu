// Divides the variance by N - 1.
__global__ void normalise(const float* input, const float* gamma, const float* beta, float* output,
                          int N, int C, float eps) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    if (c >= C) return;
    float sum = 0, squares = 0;
    for (int n = 0; n < N; n++) sum += input[n * C + c];
    float mean = sum / N;
    for (int n = 0; n < N; n++) squares += (input[n * C + c] - mean) * (input[n * C + c] - mean);
    float scale = gamma[c] * rsqrtf(squares / max(1, N - 1) + eps);
    for (int n = 0; n < N; n++) output[n * C + c] = (input[n * C + c] - mean) * scale + beta[c];
}

extern "C" void solve(const float* input, const float* gamma, const float* beta, float* output,
                      int N, int C, float eps) {
    normalise<<<(C + 31) / 32, 32>>>(input, gamma, beta, output, N, C, eps);
}
