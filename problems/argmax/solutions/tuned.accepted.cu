// Many blocks share a row, and each offers its best score and column in one 64-bit atomicMax.
//
// A block for each row would leave most of the GPU idle when there are few rows. The last block of
// a row to finish writes its answer, which saves a second launch.
constexpr int THREADS = 256;
constexpr int PER_THREAD = 32;
constexpr int CHUNK = THREADS * PER_THREAD;
constexpr int MAX_ROWS = 4096;

// A score above its column, in a form whose order is that of the scores. 0 is below them all.
using Key = unsigned long long;

// Both are back at zero when the kernel ends.
__device__ Key best[MAX_ROWS];
__device__ unsigned finished[MAX_ROWS];

// WIDTH floats that move in one instruction.
template <int WIDTH> struct alignas(4 * WIDTH) Pack {
    float v[WIDTH];
};

__device__ Key make_key(float score, int col) {
    // Negative floats run backwards as integers, and must come below the positive ones.
    unsigned bits = __float_as_uint(score);
    return Key(bits >> 31 ? ~bits : bits | 0x80000000) << 32 | col;
}

__device__ Key warp_max(Key key) {
    for (int mask = 16; mask > 0; mask /= 2) key = max(key, __shfl_xor_sync(~0u, key, mask));
    return key;
}

template <int WIDTH>
__global__ void __launch_bounds__(THREADS)
argmax(const float* __restrict__ logits, int* indices, int cols) {
    constexpr int LOADS = PER_THREAD / WIDTH;
    int t = threadIdx.x, row = blockIdx.y;
    // Past the row's end a thread reads the last columns again, which cannot change the answer.
    auto column = [&](int j) {
        return min(int(blockIdx.x) * CHUNK + (j * THREADS + t) * WIDTH, cols - WIDTH);
    };
    Pack<WIDTH> x[LOADS];
#pragma unroll
    for (int j = 0; j < LOADS; j++)
        x[j] = *reinterpret_cast<const Pack<WIDTH>*>(logits + row * cols + column(j));

    float top = -INFINITY;
    int where = 0;
#pragma unroll
    for (int j = 0; j < LOADS; j++)
#pragma unroll
        for (int k = 0; k < WIDTH; k++)
            if (x[j].v[k] > top) top = x[j].v[k], where = column(j) + k;

    __shared__ Key partial[THREADS / 32];
    Key key = warp_max(make_key(top, where));
    if (t % 32 == 0) partial[t / 32] = key;
    __syncthreads();
    if (t >= 32) return;
    key = warp_max(t < THREADS / 32 ? partial[t] : 0);
    if (t != 0) return;

    atomicMax(&best[row], key);
    __threadfence(); // whoever sees this block counted must also see its key
    if (atomicInc(&finished[row], gridDim.x - 1) == gridDim.x - 1) {
        __threadfence();
        indices[row] = unsigned(atomicExch(&best[row], 0));
    }
}

extern "C" void solve(const float* logits, int* indices, int rows, int cols) {
    auto kernel = cols % 4 == 0 ? argmax<4> : argmax<1>;
    kernel<<<dim3((cols - 1) / CHUNK + 1, rows), THREADS>>>(logits, indices, cols);
}
