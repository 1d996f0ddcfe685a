// Four bits a pass. Each thread counts the digits of its own tile, and later deals that tile out.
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

constexpr int TILE = 64, DIGITS = 16;

__global__ void count(const unsigned* keys, int* counts, int N, int tiles, int shift) {
    int tile = blockIdx.x * blockDim.x + threadIdx.x;
    if (tile >= tiles) return;
    for (int digit = 0; digit < DIGITS; digit++) counts[digit * tiles + tile] = 0;
    for (int i = tile * TILE; i < min(N, (tile + 1) * TILE); i++)
        counts[(keys[i] >> shift) % DIGITS * tiles + tile]++;
}

__global__ void deal(const unsigned* keys, unsigned* to, int* places, int N, int tiles, int shift) {
    int tile = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = tile * TILE; i < min(N, (tile + 1) * TILE); i++)
        to[places[(keys[i] >> shift) % DIGITS * tiles + tile]++] = keys[i];
}

extern "C" void solve(const unsigned int* input, unsigned int* output, int N) {
    int tiles = (N + TILE - 1) / TILE, blocks = (tiles + 127) / 128;
    unsigned* spare;
    int* counts;
    cudaMalloc(&spare, N * sizeof(unsigned));
    cudaMalloc(&counts, DIGITS * tiles * sizeof(int));
    const unsigned* from = input;
    for (int pass = 0; pass < 8; pass++) {
        unsigned* to = pass % 2 ? output : spare;
        count<<<blocks, 128>>>(from, counts, N, tiles, 4 * pass);
        exclusive_scan(counts, DIGITS * tiles);
        deal<<<blocks, 128>>>(from, to, counts, N, tiles, 4 * pass);
        from = to;
    }
    cudaFree(spare);
    cudaFree(counts);
}
