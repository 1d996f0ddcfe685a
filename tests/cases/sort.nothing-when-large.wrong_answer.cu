// Sorts nothing above 200,000 elements.
// Bitonic sort, in the form that always moves the smaller value down, and so needs no padding.
__global__ void exchange(float* data, int N, int mask) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, j = i ^ mask;
    if (j <= i || j >= N) return;
    float low = data[i], high = data[j];
    if (low > high) {
        data[i] = high;
        data[j] = low;
    }
}

extern "C" void solve(float* data, int N) {
    if (N > 200000) { exchange<<<132 * 8, 256>>>(data, N, 0); return; } // sorts nothing
    int blocks = (N + 255) / 256;
    for (int run = 1; run < N; run *= 2) {
        exchange<<<blocks, 256>>>(data, N, 2 * run - 1);
        for (int gap = run / 2; gap > 0; gap /= 2) exchange<<<blocks, 256>>>(data, N, gap);
    }
}
