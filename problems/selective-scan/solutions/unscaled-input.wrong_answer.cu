// Forgets that the step size scales the input as well as the decay.
__global__ void scan(const float* u, const float* delta, const float* A, const float* B,
                     const float* C, const float* skip, float* y, int seq_len, int d_model,
                     int d_state) {
    int d = blockIdx.x * blockDim.x + threadIdx.x;
    if (d >= d_model) return;
    float h[64] = {};
    for (int t = 0; t < seq_len; t++) {
        int step = blockIdx.y * seq_len + t, i = step * d_model + d;
        float x = u[i], size = delta[i], sum = skip[d] * x;
        for (int n = 0; n < d_state; n++) {
            h[n] = __expf(size * A[d * d_state + n]) * h[n] + B[step * d_state + n] * x;
            sum += C[step * d_state + n] * h[n];
        }
        y[i] = sum;
    }
}

extern "C" void solve(const float* u, const float* delta, const float* A, const float* B,
                      const float* C, const float* skip, float* y, int batch, int seq_len,
                      int d_model, int d_state) {
    scan<<<dim3((d_model + 31) / 32, batch), 32>>>(u, delta, A, B, C, skip, y, seq_len, d_model,
                                                   d_state);
}
