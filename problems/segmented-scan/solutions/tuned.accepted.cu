// One pass, with decoupled look-back: each element is read once and written once.
//
// A warp scans its stretch as if nothing came before it. Only the elements ahead of its first flag
// then lack something: the sum that the open segment carries in. A tile with a flag knows what it
// carries out without waiting, so the look-back ends at the nearest such tile.
constexpr int THREADS = 256;
constexpr int WARPS = THREADS / 32;
constexpr int ROWS = 4; // of 32 float4s, for each warp
constexpr int TILE = 4 * THREADS * ROWS;

// A tile's status is 0 until it holds a sum: of the tile alone, or all that it carries out. The
// flag and the sum share one word, so they arrive together, with no fence.
using Word = unsigned long long;
constexpr Word ALONE = Word(1) << 32, COMPLETE = Word(2) << 32;

__device__ float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
    return value;
}

// One warp publishes a tile's sum since its last flag, and returns what is carried into the tile.
__device__ float look_back(volatile Word* status, int tile, float sum, bool flagged) {
    int lane = threadIdx.x;
    if (lane == 0) status[tile] = (flagged ? COMPLETE : ALONE) | __float_as_uint(sum);
    float carry = 0;
    for (int other = tile - 1 - lane;; other -= 32) {
        Word word;
        unsigned complete;
        bool needed;
        do {
            word = other >= 0 ? Word(status[other]) : COMPLETE;
            complete = __ballot_sync(~0u, word >= COMPLETE);
            needed = (complete & ((1u << lane) - 1)) == 0;
        } while (__any_sync(~0u, needed && word == 0));
        carry += warp_sum(needed ? __uint_as_float(unsigned(word)) : 0);
        if (complete) break;
    }
    if (lane == 0 && !flagged) status[tile] = COMPLETE | __float_as_uint(carry + sum);
    return carry;
}

// Zeros stand in for whatever lies past the end.
template <class Quad, class T> __device__ Quad load(const T* array, int i, int N) {
    if (i + 4 <= N) return *reinterpret_cast<const Quad*>(array + i);
    auto at = [&](int k) { return i + k < N ? array[i + k] : 0; };
    return {at(0), at(1), at(2), 0};
}

__device__ void store(float4 v, float* array, int i, int N) {
    if (i + 4 <= N) {
        *reinterpret_cast<float4*>(array + i) = v;
        return;
    }
    if (i < N) array[i] = v.x;
    if (i + 1 < N) array[i + 1] = v.y;
    if (i + 2 < N) array[i + 2] = v.z;
}

__global__ void __launch_bounds__(THREADS)
scan(const float* __restrict__ values, const int* __restrict__ flags, float* output, int N,
     Word* tickets, Word* status) {
    __shared__ float warp_sums[WARPS], tile_carry;
    __shared__ int warp_flagged[WARPS], tile;
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;

    // Tiles go out in the order in which blocks start, so a block waits only for running ones.
    if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
    __syncthreads();

    int first = tile * TILE + 4 * (warp * 32 * ROWS + lane);
    float4 v[ROWS];
    int4 f[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        v[row] = load<float4>(values, first + 128 * row, N);
        f[row] = load<int4>(flags, first + 128 * row, N);
    }

    float sum = 0;        // of the warp's rows so far, since their last flag
    bool flagged = false; // whether they had one
    unsigned open = 0;    // a bit for each of this thread's elements ahead of the warp's first flag
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        auto [x, y, z, w] = v[row];
        unsigned own = f[row].x | f[row].y << 1 | f[row].z << 2 | f[row].w << 3;
        float through = own & 2 ? y : x + y;
        through = own & 4 ? z : through + z;
        through = own & 8 ? w : through + w;

        // One ballot tells each lane how far back its segment reaches, so only sums are shuffled.
        unsigned heads = __ballot_sync(~0u, own);
        int reach = min(lane, __clz(heads << (31 - lane)));
        if (lane == 0 && !own) through += sum;
        for (int offset = 1; offset < 32; offset *= 2) {
            float below = __shfl_up_sync(~0u, through, offset);
            if (offset <= reach) through += below;
        }
        float below = __shfl_up_sync(~0u, through, 1);
        v[row].x = own & 1 ? 0 : lane == 0 ? sum : below;
        v[row].y = own & 2 ? 0 : v[row].x + x;
        v[row].z = own & 4 ? 0 : v[row].y + y;
        v[row].w = own & 8 ? 0 : v[row].z + z;

        if (!flagged && !(heads & ((1u << lane) - 1))) open |= (~own & (own - 1) & 15) << 4 * row;
        sum = __shfl_sync(~0u, through, 31);
        flagged |= heads != 0;
    }
    if (lane == 0) warp_sums[warp] = sum, warp_flagged[warp] = flagged;
    __syncthreads();

    auto carry_through = [&](int warps, float carry) {
        for (int w = 0; w < warps; w++) carry = warp_sums[w] + (warp_flagged[w] ? 0 : carry);
        return carry;
    };
    if (warp == 0) {
        bool any = __any_sync(~0u, lane < WARPS && warp_flagged[lane]);
        float carry = look_back(status, tile, carry_through(WARPS, 0), any);
        if (lane == 0) tile_carry = carry;
    }
    __syncthreads();

    float carry = carry_through(warp, tile_carry);
#pragma unroll
    for (int row = 0; row < ROWS; row++, open >>= 4) {
        if (open & 1) v[row].x += carry;
        if (open & 2) v[row].y += carry;
        if (open & 4) v[row].z += carry;
        if (open & 8) v[row].w += carry;
        store(v[row], output, first + 128 * row, N);
    }
}

extern "C" void solve(const float* values, const int* flags, float* output, int N) {
    int tiles = (N + TILE - 1) / TILE;
    Word* scratch;
    cudaMalloc(&scratch, (tiles + 1) * sizeof(Word));
    cudaMemsetAsync(scratch, 0, (tiles + 1) * sizeof(Word));
    scan<<<tiles, THREADS>>>(values, flags, output, N, scratch + tiles, scratch);
    cudaFree(scratch);
}
