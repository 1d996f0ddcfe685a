// One atomic addition for each element: slow, and the least accurate order there is.
__global__ void total(const float* input, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) atomicAdd(output, input[i]);
}

extern "C" void solve(const float* input, float* output, int N) {
    total<<<(N + 255) / 256, 256>>>(input, output, N);
}
