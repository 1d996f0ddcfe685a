// One thread for each sequence.
__global__ void recur(const float* a, const float* x, float* h, int B, int L) {
    int b = blockIdx.x * blockDim.x + threadIdx.x;
    if (b >= B) return;
    float state = 0;
    for (int i = b * L; i < (b + 1) * L; i++) h[i] = state = a[i] * state + x[i];
}

extern "C" void solve(const float* a, const float* x, float* h, int B, int L) {
    recur<<<(B + 31) / 32, 32>>>(a, x, h, B, L);
}
