// Each thread runs four chains, and shares their instructions evenly between two pipelines.
//
// A round is four XORs and three shifts, which go to the integer ALU, and four products, which go
// to the multiplier. The ALU would be the limit, so some shifts become dot products of bytes, which
// the multiplier does.
constexpr int THREADS = 256;
constexpr int CHAINS = 4;

// Takes bytes 1 to `by_product` out of x with the multiplier. A mask merges with its XOR.
__device__ unsigned hash(unsigned x, int by_product) {
    unsigned h = 2166136261;
#pragma unroll
    for (int k = 0; k < 4; k++) {
        unsigned byte = k >= 1 && k <= by_product ? __dp4a(x, 1u << 8 * k, 0u) : x >> 8 * k & 0xFF;
        h = (h ^ byte) * 16777619;
    }
    return h;
}

__global__ void hash_all(const int* __restrict__ input, unsigned* __restrict__ output, int N,
                         int R) {
    int first = blockIdx.x * CHAINS * THREADS + threadIdx.x;
    unsigned x[CHAINS];
#pragma unroll
    for (int j = 0; j < CHAINS; j++) x[j] = input[min(first + j * THREADS, N - 1)];
#pragma unroll 8
    for (int round = 0; round < R; round++) {
        // One dot product and two by turns, which makes 5.5 instructions for each pipeline.
#pragma unroll
        for (int j = 0; j < CHAINS; j++) x[j] = hash(x[j], 1 + j % 2);
    }
#pragma unroll
    for (int j = 0; j < CHAINS; j++)
        if (first + j * THREADS < N) output[first + j * THREADS] = x[j];
}

extern "C" void solve(const int* input, unsigned int* output, int N, int R) {
    hash_all<<<(N - 1) / (CHAINS * THREADS) + 1, THREADS>>>(input, output, N, R);
}
