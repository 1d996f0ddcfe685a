// One thread for each chain.
__device__ unsigned fnv1a(unsigned x) {
    unsigned h = 2166136261u;
    for (int byte = 0; byte < 4; byte++) h = (h ^ (x >> 8 * byte & 0xFF)) * 16777619u;
    return h;
}

__global__ void chains(const int* input, unsigned int* output, int N, int R) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    unsigned x = input[i];
    for (int round = 0; round < R; round++) x = fnv1a(x);
    output[i] = x;
}

extern "C" void solve(const int* input, unsigned int* output, int N, int R) {
    chains<<<(N + 255) / 256, 256>>>(input, output, N, R);
}
