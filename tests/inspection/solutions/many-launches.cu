__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    for (int first = 0; first < N; first += 65536)
        add<<<256, 256>>>(A + first, B + first, C + first, min(65536, N - first));
}
