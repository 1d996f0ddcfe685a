// Puts the loop over k innermost, and so finds only the paths with at most one stop.
__global__ void relax(const float* dist, float* output, int N) {
    int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y;
    if (j >= N) return;
    float best = INFINITY;
    for (int k = 0; k < N; k++) best = fminf(best, dist[i * N + k] + dist[k * N + j]);
    output[i * N + j] = best;
}

extern "C" void solve(const float* dist, float* output, int N) {
    relax<<<dim3((N + 127) / 128, N), 128>>>(dist, output, N);
}
