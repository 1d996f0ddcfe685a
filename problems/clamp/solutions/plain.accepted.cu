// One thread for each element.
__global__ void confine(const float* input, float* output, float lo, float hi, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) output[i] = fminf(fmaxf(input[i], lo), hi);
}

extern "C" void solve(const float* input, float* output, float lo, float hi, int N) {
    confine<<<(N + 255) / 256, 256>>>(input, output, lo, hi, N);
}
