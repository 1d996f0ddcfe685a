// Subtracts the maximum from the scores, and never adds it back.
__global__ void surprise(const float* logits, const int* true_labels, float* loss, int N, int C) {
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    if (j >= N) return;
    const float* row = logits + j * C;
    float top = row[0];
    for (int k = 1; k < C; k++) top = fmaxf(top, row[k]);
    float sum = 0;
    for (int k = 0; k < C; k++) sum += expf(row[k] - top);
    atomicAdd(loss, (logf(sum) - row[true_labels[j]]) / N);
}

extern "C" void solve(const float* logits, const int* true_labels, float* loss, int N, int C) {
    surprise<<<(N + 127) / 128, 128>>>(logits, true_labels, loss, N, C);
}
