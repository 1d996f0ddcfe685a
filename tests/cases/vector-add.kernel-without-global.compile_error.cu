// Says: Host code uses threadIdx
void add(const float* A, const float* B, float* C, int N) {
    if (threadIdx.x < N) C[threadIdx.x] = A[threadIdx.x] + B[threadIdx.x];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) { add(A, B, C, N); }
