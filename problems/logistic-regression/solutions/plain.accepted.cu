// Newton's method, with a fixed number of steps.
constexpr int STEPS = 8, CHUNK = 512;

__global__ void predict(const float* X, const float* beta, float* p, int samples, int n) {
    int s = blockIdx.x * blockDim.x + threadIdx.x;
    if (s >= samples) return;
    float score = 0;
    for (int j = 0; j < n; j++) score += X[s * n + j] * beta[j];
    p[s] = 1 / (1 + expf(-score));
}

// Adds a chunk of the samples to the Hessian, and to the gradient in its last column.
__global__ void form(const float* X, const float* y, const float* p, float* system, int samples,
                     int n) {
    int cell = blockIdx.x * blockDim.x + threadIdx.x, i = cell / (n + 1), j = cell % (n + 1);
    if (i >= n) return;
    int first = blockIdx.y * CHUNK, end = min(first + CHUNK, samples);
    float sum = 0;
    for (int s = first; s < end; s++)
        sum += X[s * n + i] * (j < n ? p[s] * (1 - p[s]) * X[s * n + j] : y[s] - p[s]);
    atomicAdd(&system[cell], sum);
}

// Gauss-Jordan elimination with a thread for each row, and then the step.
__global__ void advance(float* system, float* beta, int n) {
    int i = threadIdx.x;
    float* row = system + i * (n + 1);
    for (int k = 0; k < n; k++) {
        const float* pivot = system + k * (n + 1);
        if (i != k) {
            float factor = row[k] / pivot[k];
            for (int j = k + 1; j <= n; j++) row[j] -= factor * pivot[j];
        }
        __syncthreads();
    }
    beta[i] += row[n] / row[i];
}

extern "C" void solve(const float* X, const float* y, float* beta, int n_samples, int n_features) {
    int n = n_features, cells = n * (n + 1);
    float *p, *system;
    cudaMalloc(&p, sizeof(float) * n_samples);
    cudaMalloc(&system, sizeof(float) * cells);
    dim3 blocks((cells + 127) / 128, (n_samples + CHUNK - 1) / CHUNK);
    for (int step = 0; step < STEPS; step++) {
        cudaMemset(system, 0, sizeof(float) * cells);
        predict<<<(n_samples + 127) / 128, 128>>>(X, beta, p, n_samples, n);
        form<<<blocks, 128>>>(X, y, p, system, n_samples, n);
        advance<<<1, n>>>(system, beta, n);
    }
    cudaFree(p);
    cudaFree(system);
}
