// Pairs each column with its neighbour, as the other layout of this embedding does.
__global__ void rotate(const float* Q, const float* cos, const float* sin, float* output, int M,
                       int D) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M * D) return;
    float partner = i % 2 == 0 ? -Q[i + 1] : Q[i - 1];
    output[i] = Q[i] * cos[i] + partner * sin[i];
}

extern "C" void solve(float* Q, float* cos, float* sin, float* output, int M, int D) {
    rotate<<<(M * D + 255) / 256, 256>>>(Q, cos, sin, output, M, D);
}
