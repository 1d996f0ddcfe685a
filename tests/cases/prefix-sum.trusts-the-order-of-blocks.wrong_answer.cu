// Each block goes on from the last element of the block before, and never waits for it.
__global__ void scan(const float* input, float* output, int N) {
    int start = blockIdx.x * 4096;
    double sum = start ? output[start - 1] : 0; // <- the cause
    for (int i = start; i < min(start + 4096, N); i++) output[i] = sum += input[i];
}

extern "C" void solve(const float* input, float* output, int N) {
    scan<<<(N + 4095) / 4096, 1>>>(input, output, N);
}
// Cause: race
// Cause says: fails with N=4097, and passes with N=4096
