// One launch for each step, back and forth between the output and a spare plate.
__global__ void step(const float* u, float* next, int rows, int cols, float alpha) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r >= rows || c >= cols) return;
    float here = u[r * cols + c];
    float around = u[max(r - 1, 0) * cols + c] + u[min(r + 1, rows - 1) * cols + c] +
                   u[r * cols + max(c - 1, 0)] + u[r * cols + min(c + 1, cols - 1)];
    next[r * cols + c] = here + alpha * (around - 4 * here);
}

extern "C" void solve(const float* input, float* output, int rows, int cols, float alpha, int steps) {
    float* spare;
    cudaMalloc(&spare, rows * cols * sizeof(float));
    const float* from = input;
    for (int left = steps; left > 0; left--) {
        float* to = left % 2 ? output : spare;
        step<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(from, to, rows, cols, alpha);
        from = to;
    }
    cudaFree(spare);
}
