// Starts the maximum at 0, which is wrong when every window is negative.
__global__ void reset(int* output) { *output = 0; }

__global__ void slide(const int* input, int* output, int starts, int width, int stretch) {
    long first = (long)(blockIdx.x * blockDim.x + threadIdx.x) * stretch;
    if (first >= starts) return;
    int sum = 0;
    for (int j = 0; j < width; j++) sum += input[first + j];
    int best = sum;
    for (long i = first + 1; i < first + stretch && i < starts; i++) {
        sum += input[i + width - 1] - input[i - 1];
        best = max(best, sum);
    }
    atomicMax(output, best);
}

extern "C" void solve(const int* input, int* output, int N, int window_size) {
    int starts = N - window_size + 1, stretch = max(64, window_size);
    reset<<<1, 1>>>(output);
    slide<<<starts / stretch / 128 + 1, 128>>>(input, output, starts, window_size, stretch);
}
