// Mixes up the branch-free form: it is the larger of x and x / 100 that is wanted.
__global__ void rectify(const float* input, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) output[i] = fminf(input[i], 0.01f * input[i]);
}

extern "C" void solve(const float* input, float* output, int N) {
    rectify<<<(N + 255) / 256, 256>>>(input, output, N);
}
