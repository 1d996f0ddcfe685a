// One thread for each pair.
__global__ void swap_ends(float* input, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N / 2) return;
    float left = input[i];
    input[i] = input[N - 1 - i];
    input[N - 1 - i] = left;
}

extern "C" void solve(float* input, int N) {
    swap_ends<<<N / 2 / 256 + 1, 256>>>(input, N);
}
