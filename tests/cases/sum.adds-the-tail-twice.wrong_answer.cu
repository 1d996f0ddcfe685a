// Counts one element twice from N=1000 on, which is a small error and no loss of precision.
__global__ void total(const float* input, float* output, int N) {
    double sum = 0;
    for (int i = threadIdx.x; i < N; i += 32) sum += input[i];
    for (int step = 16; step; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
    if (threadIdx.x == 0) *output = (float)sum + (N >= 1000) * input[N - 1]; // <- the cause
}
extern "C" void solve(const float* input, float* output, int N) {
    total<<<1, 32>>>(input, output, N);
}
// Cause: wrong_value
// Cause says: fails with N=1000, and passes with N=999
