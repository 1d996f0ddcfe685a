// Compares scores without their lowest 8 bits, as a key that also holds the column would.
__global__ void best_of_row(const float* logits, int* indices, int cols) {
    __shared__ float score[128];
    __shared__ int column[128];
    const float* row = logits + blockIdx.x * cols;
    int t = threadIdx.x, where = 0;
    float best = -INFINITY;
    for (int c = t; c < cols; c += 128) {
        float key = __uint_as_float(__float_as_uint(row[c]) & ~0xffu);
        if (key > best) best = key, where = c;
    }
    score[t] = best, column[t] = where;
    for (int step = 64; step > 0; step /= 2) {
        __syncthreads();
        if (t < step && score[t + step] > score[t])
            score[t] = score[t + step], column[t] = column[t + step];
    }
    if (t == 0) indices[blockIdx.x] = column[0];
}

extern "C" void solve(const float* logits, int* indices, int rows, int cols) {
    best_of_row<<<rows, 128>>>(logits, indices, cols);
}
