// Finds each key's place by counting, but compares the keys as signed integers.
__global__ void place(const int* keys, int* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, before = 0;
    if (i >= N) return;
    for (int j = 0; j < N; j++) before += keys[j] < keys[i] || (keys[j] == keys[i] && j < i);
    output[before] = keys[i];
}

extern "C" void solve(const unsigned int* input, unsigned int* output, int N) {
    place<<<(N + 255) / 256, 256>>>((const int*)input, (int*)output, N);
}
