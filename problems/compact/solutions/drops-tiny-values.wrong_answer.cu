// Compares with 1e-6 in place of 0.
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

__global__ void mark(const float* A, int* places, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) places[i] = A[i] > 1e-6f;
}

__global__ void scatter(const float* A, const int* places, float* out, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N && A[i] > 1e-6f) out[places[i]] = A[i];
}

extern "C" void solve(const float* A, int N, float* out) {
    int* places;
    cudaMalloc(&places, N * sizeof(int));
    mark<<<(N + 255) / 256, 256>>>(A, places, N);
    exclusive_scan(places, N);
    scatter<<<(N + 255) / 256, 256>>>(A, places, out, N);
    cudaFree(places);
}
