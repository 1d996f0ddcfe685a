// Each thread takes a chunk. What the chunks carry into each other is itself a segmented scan.
constexpr int CHUNK = 32;

__global__ void sum_chunks(const float* values, const int* flags, float* tails, int* flagged, int n) {
    int chunk = blockIdx.x * blockDim.x + threadIdx.x, any = 0;
    if (chunk * CHUNK >= n) return;
    float sum = 0;
    for (int i = chunk * CHUNK; i < min(n, (chunk + 1) * CHUNK); i++) {
        sum = (flags[i] ? 0 : sum) + values[i];
        any |= flags[i];
    }
    tails[chunk] = sum;
    flagged[chunk] = any;
}

__global__ void scan_chunks(const float* values, const int* flags, const float* carries,
                            float* output, int n, bool inclusive) {
    int chunk = blockIdx.x * blockDim.x + threadIdx.x;
    if (chunk * CHUNK >= n) return;
    float sum = chunk ? carries[chunk - 1] : 0;
    for (int i = chunk * CHUNK; i < min(n, (chunk + 1) * CHUNK); i++) {
        float before = flags[i] ? 0 : sum;
        sum = before + values[i];
        output[i] = inclusive ? sum : before;
    }
}

void scan(const float* values, const int* flags, float* output, int n, bool inclusive) {
    int chunks = (n + CHUNK - 1) / CHUNK, blocks = (chunks + 127) / 128;
    float* carries = nullptr;
    int* flagged = nullptr;
    if (chunks > 1) {
        cudaMalloc(&carries, chunks * sizeof(float));
        cudaMalloc(&flagged, chunks * sizeof(int));
        sum_chunks<<<blocks, 128>>>(values, flags, carries, flagged, n);
        scan(carries, flagged, carries, chunks, true);
    }
    scan_chunks<<<blocks, 128>>>(values, flags, carries, output, n, inclusive);
    cudaFree(carries);
    cudaFree(flagged);
}

extern "C" void solve(const float* values, const int* flags, float* output, int N) {
    scan(values, flags, output, N, false);
}
