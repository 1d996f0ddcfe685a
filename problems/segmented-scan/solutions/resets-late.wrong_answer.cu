// Resets the sum after writing it, so a segment's first element gets the previous one's total.
__global__ void scan(const float* values, const int* flags, float* output, int N) {
    float sum = 0;
    for (int i = 0; i < N; i++) {
        output[i] = sum;
        sum = (flags[i] ? 0 : sum) + values[i];
    }
}

extern "C" void solve(const float* values, const int* flags, float* output, int N) {
    scan<<<1, 1>>>(values, flags, output, N);
}
