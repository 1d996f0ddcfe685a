// The formula as it is written: all M x N scores go to memory, then a softmax turns each row into
// weights, and a second product applies them.
constexpr int THREADS = 128;

__device__ float warp_sum(float x) {
    for (int mask = 16; mask > 0; mask /= 2) x += __shfl_xor_sync(~0u, x, mask);
    return x;
}

__device__ float warp_max(float x) {
    for (int mask = 16; mask > 0; mask /= 2) x = fmaxf(x, __shfl_xor_sync(~0u, x, mask));
    return x;
}

// A thread for each score.
__global__ void score(const float* Q, const float* K, float* scores, int N, int d) {
    int query = blockIdx.y, key = blockIdx.x * THREADS + threadIdx.x;
    if (key >= N) return;
    float dot = 0;
    for (int c = 0; c < d; c++) dot += Q[query * d + c] * K[key * d + c];
    scores[query * N + key] = dot * rsqrtf(d);
}

// A warp for each row. With the greatest score subtracted, no exponential can overflow.
__global__ void softmax(float* scores, int N) {
    float* row = scores + blockIdx.x * N;
    float greatest = -INFINITY, total = 0;
    for (int key = threadIdx.x; key < N; key += 32) greatest = fmaxf(greatest, row[key]);
    greatest = warp_max(greatest);
    for (int key = threadIdx.x; key < N; key += 32) total += expf(row[key] - greatest);
    total = warp_sum(total);
    for (int key = threadIdx.x; key < N; key += 32) row[key] = expf(row[key] - greatest) / total;
}

// A thread for each element of the output.
__global__ void blend(const float* weights, const float* V, float* output, int N, int d) {
    int query = blockIdx.x, c = threadIdx.x;
    float sum = 0;
    for (int key = 0; key < N; key++) sum += weights[query * N + key] * V[key * d + c];
    output[query * d + c] = sum;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int d) {
    float* scores;
    cudaMalloc(&scores, sizeof(float) * M * N);
    score<<<dim3((N + THREADS - 1) / THREADS, M), THREADS>>>(Q, K, scores, N, d);
    softmax<<<M, 32>>>(scores, N);
    blend<<<M, d>>>(scores, V, output, N, d);
    cudaFree(scores);
}
