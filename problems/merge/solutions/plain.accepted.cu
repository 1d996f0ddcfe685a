// Each thread finds, by binary search, how many of the outputs before its own come from A.
__global__ void merge(const float* A, const float* B, float* C, int M, int N) {
    int place = blockIdx.x * blockDim.x + threadIdx.x;
    if (place >= M + N) return;
    int i = max(0, place - N), high = min(place, M);
    while (i < high) {
        int middle = (i + high) / 2;
        if (A[middle] <= B[place - middle - 1]) i = middle + 1;
        else high = middle;
    }
    int j = place - i;
    C[place] = j == N || (i < M && A[i] <= B[j]) ? A[i] : B[j];
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
    merge<<<(M + N + 255) / 256, 256>>>(A, B, C, M, N);
}
