// One warp for each group, in three passes: the mean, the variance, the result.
__device__ float warp_sum(float x) {
    for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(0xffffffff, x, step);
    return x;
}

__global__ void normalise(const float* X, const float* gamma, const float* beta, float* Y, int N,
                          int C, int H, int W, int G, float eps) {
    int lane = threadIdx.x, n = C / G * H * W, first = blockIdx.x * n;
    float sum = 0, squares = 0;
    for (int i = lane; i < n; i += 32) sum += X[first + i];
    float mean = warp_sum(sum) / n;
    for (int i = lane; i < n; i += 32) {
        float deviation = X[first + i] - mean;
        squares += deviation * deviation;
    }
    float scale = rsqrtf(warp_sum(squares) / n + eps);
    for (int i = lane; i < n; i += 32) {
        int c = (first + i) / (H * W) % C;
        Y[first + i] = (X[first + i] - mean) * scale * gamma[c] + beta[c];
    }
}

extern "C" void solve(const float* X, const float* gamma, const float* beta, float* Y, int N,
                      int C, int H, int W, int G, float eps) {
    normalise<<<N * G, 32>>>(X, gamma, beta, Y, N, C, H, W, G, eps);
}
