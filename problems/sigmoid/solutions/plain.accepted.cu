// One thread for each element.
__global__ void squash(const float* X, float* Y, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) Y[i] = 1 / (1 + expf(-X[i]));
}

extern "C" void solve(const float* X, float* Y, int N) {
    squash<<<(N + 255) / 256, 256>>>(X, Y, N);
}
