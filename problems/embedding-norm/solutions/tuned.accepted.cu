// A warp holds a token's vector in registers, and tokens with the same id are done close together.
//
// Taken in order, the uses of one embedding are far apart, and most fetch it from DRAM again. So
// the grid goes over the ids in several passes, and each pass takes the ids with one remainder. Its
// part of the table is small enough to stay in the L2 cache.
constexpr int THREADS = 128;
constexpr int PASSES = 32;
constexpr int PER_LANE = 32; // a vector has at most 1,024 elements

// A thread moves one float or four at a time, as a T. This is the kth of them.
template <class T> __device__ float& part(T& item, int k) {
    return reinterpret_cast<float*>(&item)[k];
}

__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

// Adds two vectors of D floats, and normalises the sum. The whole warp must call this.
template <class T>
__device__ void normalise(const float* token, const float* position, const float* gamma,
                          const float* beta, float* output, int D, float eps) {
    constexpr int WIDTH = sizeof(T) / sizeof(float), LOADS = PER_LANE / WIDTH;
    int lane = threadIdx.x % 32;
    auto inside = [&](int j) { return (32 * j + lane) * WIDTH < D; };
    auto load = [&](const float* vector, int j) {
        return inside(j) ? __ldg(reinterpret_cast<const T*>(vector) + 32 * j + lane) : T{};
    };

    T z[LOADS];
#pragma unroll
    for (int j = 0; j < LOADS; j++) z[j] = load(token, j);
    float sum = 0, squares = 0;
#pragma unroll
    for (int j = 0; j < LOADS; j++) {
        T p = load(position, j);
        for (int k = 0; k < WIDTH; k++) sum += part(z[j], k) += part(p, k);
    }
    float mean = warp_sum(sum) / D;
#pragma unroll
    for (int j = 0; j < LOADS; j++)
        for (int k = 0; k < WIDTH; k++) {
            float deviation = part(z[j], k) -= mean;
            if (inside(j)) squares += deviation * deviation;
        }
    float scale = rsqrtf(warp_sum(squares) / D + eps);

#pragma unroll
    for (int j = 0; j < LOADS; j++) {
        T g = load(gamma, j), y = load(beta, j);
        for (int k = 0; k < WIDTH; k++) part(y, k) += part(z[j], k) * scale * part(g, k);
        // __stcs marks the output as the first to leave the cache, which saves it for the tables.
        if (inside(j)) __stcs(reinterpret_cast<T*>(output) + 32 * j + lane, y);
    }
}

template <class T>
__global__ void __launch_bounds__(THREADS, 5)
embed(const int* token_ids, const int* position_ids, const float* token_embeddings,
      const float* position_embeddings, const float* gamma, const float* beta, float* output,
      int tokens, int length, int D, float eps) {
    // Each lane looks at one token, and then the warp does those that belong to this pass.
    int i = blockIdx.x * THREADS + threadIdx.x;
    int id = token_ids[min(i, tokens - 1)], position = position_ids[i % length];
    unsigned waiting = __ballot_sync(~0u, i < tokens && id % PASSES == blockIdx.y);
    for (; waiting != 0; waiting &= waiting - 1) {
        auto row = [&](int index) { return __shfl_sync(~0u, index, __ffs(waiting) - 1) * D; };
        normalise<T>(token_embeddings + row(id), position_embeddings + row(position), gamma, beta,
                     output + row(i), D, eps);
    }
}

extern "C" void solve(const int* token_ids, const int* position_ids, const float* token_embeddings,
                      const float* position_embeddings, const float* gamma, const float* beta,
                      float* output, int B, int T, int V, int P, int D, float eps) {
    dim3 grid((B * T - 1) / THREADS + 1, PASSES);
    auto kernel = D % 4 == 0 ? embed<float4> : embed<float>;
    kernel<<<grid, THREADS>>>(token_ids, position_ids, token_embeddings, position_embeddings, gamma,
                              beta, output, B * T, T, D, eps);
}
