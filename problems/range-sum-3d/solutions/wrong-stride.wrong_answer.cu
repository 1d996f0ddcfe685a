// Steps from slice to slice by the height of the box, and not of the array.

// Every thread of the block calls this; thread 0 gets the total.
__device__ int block_sum(int value) {
    __shared__ int partial[256];
    partial[threadIdx.x] = value;
    for (int step = 128; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
    }
    return partial[threadIdx.x];
}

__global__ void total(const int* corner, int* output, int M, int K, int rows, int cols, int n) {
    int sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        int d = i / cols / rows, r = i / cols % rows, c = i % cols;
        sum += corner[(d * rows + r) * K + c];
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) atomicAdd(output, sum);
}

extern "C" void solve(const int* input, int* output, int N, int M, int K, int S_DEP, int E_DEP,
                      int S_ROW, int E_ROW, int S_COL, int E_COL) {
    int rows = E_ROW - S_ROW + 1, cols = E_COL - S_COL + 1;
    int n = (E_DEP - S_DEP + 1) * rows * cols;
    const int* corner = input + (S_DEP * M + S_ROW) * K + S_COL;
    total<<<n / 2048 + 1, 256>>>(corner, output, M, K, rows, cols, n);
}
