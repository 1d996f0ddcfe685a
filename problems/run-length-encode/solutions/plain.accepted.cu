// Numbers the runs by a scan of their ends. Each length is then its end less its start.
constexpr int CHUNK = 32;

__global__ void sum_chunks(const int* data, int* totals, int n) {
    int chunk = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    if (chunk * CHUNK >= n) return;
    for (int i = chunk * CHUNK; i < min(n, (chunk + 1) * CHUNK); i++) sum += data[i];
    totals[chunk] = sum;
}

__global__ void scan_chunks(int* data, const int* before, int n) {
    int chunk = blockIdx.x * blockDim.x + threadIdx.x;
    if (chunk * CHUNK >= n) return;
    int sum = chunk ? before[chunk] : 0;
    for (int i = chunk * CHUNK; i < min(n, (chunk + 1) * CHUNK); i++) {
        int value = data[i];
        data[i] = sum;
        sum += value;
    }
}

// Replaces each element by the sum of those before it.
void exclusive_scan(int* data, int n) {
    int chunks = (n + CHUNK - 1) / CHUNK, blocks = (chunks + 127) / 128;
    int* totals = nullptr;
    if (chunks > 1) {
        cudaMalloc(&totals, chunks * sizeof(int));
        sum_chunks<<<blocks, 128>>>(data, totals, n);
        exclusive_scan(totals, chunks);
    }
    scan_chunks<<<blocks, 128>>>(data, totals, n);
    cudaFree(totals);
}

__global__ void mark_ends(const int* input, int* runs, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) runs[i] = i == N - 1 || input[i] != input[i + 1];
}

__global__ void emit(const int* input, const int* runs, int* values, int* lengths, int* count, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    if (i == 0 || input[i] != input[i - 1]) {
        values[runs[i]] = input[i];
        atomicAdd(&lengths[runs[i]], -i);
    }
    if (i == N - 1 || input[i] != input[i + 1]) atomicAdd(&lengths[runs[i]], i + 1);
    if (i == N - 1) *count = runs[i] + 1;
}

extern "C" void solve(const int* input, int* values, int* lengths, int* count, int N) {
    int* runs;
    cudaMalloc(&runs, N * sizeof(int));
    mark_ends<<<(N + 255) / 256, 256>>>(input, runs, N);
    exclusive_scan(runs, N);
    emit<<<(N + 255) / 256, 256>>>(input, runs, values, lengths, count, N);
    cudaFree(runs);
}
