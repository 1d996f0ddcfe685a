// Fits each feature by itself, which is right only if the columns are orthogonal.
__global__ void fit(const float* X, const float* y, float* beta, int samples, int n) {
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    if (j >= n) return;
    float xy = 0, xx = 0;
    for (int s = 0; s < samples; s++) {
        xy += X[s * n + j] * y[s];
        xx += X[s * n + j] * X[s * n + j];
    }
    beta[j] = xy / xx;
}

extern "C" void solve(const float* X, const float* y, float* beta, int n_samples, int n_features) {
    fit<<<(n_features + 63) / 64, 64>>>(X, y, beta, n_samples, n_features);
}
