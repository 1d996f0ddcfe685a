// Forms the normal equations, and solves them in one block by a Cholesky factorisation.

// Row i of the system is row i of X'X, from the diagonal on, and then element i of X'y.
__global__ void form(const float* X, const float* y, float* system, int samples, int n) {
    int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y;
    if (j < i || j > n) return;
    const float* other = j < n ? X + j : y;
    int stride = j < n ? n : 1;
    float sum = 0;
    for (int s = 0; s < samples; s++) sum += X[s * n + i] * other[s * stride];
    system[i * (n + 1) + j] = sum;
}

// Overwrites X'X with U, where U'U = X'X. The same steps turn X'y into z, where U'z = X'y.
__global__ void __launch_bounds__(1024) factor(float* system, int n) {
    for (int i = 0; i < n; i++) {
        float* row = system + i * (n + 1);
        for (int j = i + threadIdx.x; j <= n; j += blockDim.x) {
            float sum = 0;
            for (int k = 0; k < i; k++) sum += system[k * (n + 1) + i] * system[k * (n + 1) + j];
            row[j] -= sum;
        }
        __syncthreads();
        float root = sqrtf(row[i]);
        __syncthreads();
        for (int j = i + threadIdx.x; j <= n; j += blockDim.x) row[j] /= root;
        __syncthreads();
    }
}

// Solves U beta = z, from the last unknown up.
__global__ void __launch_bounds__(1024) substitute(float* system, float* beta, int n) {
    for (int j = n - 1; j >= 0; j--) {
        float value = system[j * (n + 1) + n] / system[j * (n + 1) + j];
        if (threadIdx.x == 0) beta[j] = value;
        for (int i = threadIdx.x; i < j; i += blockDim.x)
            system[i * (n + 1) + n] -= system[i * (n + 1) + j] * value;
        __syncthreads();
    }
}

extern "C" void solve(const float* X, const float* y, float* beta, int n_samples, int n_features) {
    int n = n_features, threads = (n / 32 + 1) * 32;
    float* system;
    cudaMalloc(&system, sizeof(float) * n * (n + 1));
    form<<<dim3(n / 64 + 1, n), 64>>>(X, y, system, n_samples, n);
    factor<<<1, threads>>>(system, n);
    substitute<<<1, threads>>>(system, beta, n);
    cudaFree(system);
}
