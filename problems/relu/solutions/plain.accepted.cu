// One thread for each element.
__global__ void rectify(const float* input, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) output[i] = fmaxf(input[i], 0);
}

extern "C" void solve(const float* input, float* output, int N) {
    rectify<<<(N + 255) / 256, 256>>>(input, output, N);
}
