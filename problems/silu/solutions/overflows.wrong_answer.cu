// The same on paper, but infinity over infinity for large inputs.
__global__ void activate(const float* input, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) output[i] = input[i] * expf(input[i]) / (1 + expf(input[i]));
}

extern "C" void solve(const float* input, float* output, int N) {
    activate<<<(N + 255) / 256, 256>>>(input, output, N);
}
