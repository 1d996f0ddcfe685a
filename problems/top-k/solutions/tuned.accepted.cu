// One pass over the input builds a tree of maxima, and one block then walks down it.
//
// Call a value a bar if at least k elements reach it. The k-th greatest maximum on any level is
// one, and fewer than k nodes of that level exceed it. Only those are opened, whatever the data.
// The answer is the elements above the last bar, in order, and then copies of the bar.
constexpr int FAN = 128; // children of a node: one float4 for each lane
constexpr int BUILD_THREADS = 1024, ROWS = FAN / (BUILD_THREADS / 32);
constexpr int THREADS = 1024, MAX_K = 1024;
constexpr int LOADS = 4;

struct __align__(8) Node {
    float value;
    int index;
};

// Minus infinity stands in for whatever lies past the end. __ldcs marks what it reads as the first
// to leave the cache, so that the input does not push out the tree.
__device__ float4 load(const float* level, int i, int size) {
    if (i + 4 <= size) return __ldcs(reinterpret_cast<const float4*>(level + i));
    auto at = [&](int k) { return i + k < size ? level[i + k] : -INFINITY; };
    return {at(0), at(1), at(2), -INFINITY};
}

__device__ float warp_max(float4 v) {
    float top = fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w));
    for (int mask = 16; mask > 0; mask /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, mask));
    return top;
}

// A block finds the maxima of FAN rows of FAN elements, and the maximum of those.
__global__ void __launch_bounds__(BUILD_THREADS)
build(const float* __restrict__ input, int N, float* row_tops, float* tile_tops) {
    __shared__ __align__(16) float tops[FAN];
    int lane = threadIdx.x % 32, first_row = threadIdx.x / 32 * ROWS;
    float4 v[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        v[row] = load(input, (blockIdx.x * FAN + first_row + row) * FAN + 4 * lane, N);
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        float top = warp_max(v[row]);
        if (lane == 0) tops[first_row + row] = top;
    }
    __syncthreads();
    if (threadIdx.x >= 32) return;
    float4 four = reinterpret_cast<float4*>(tops)[lane];
    reinterpret_cast<float4*>(row_tops + blockIdx.x * FAN)[lane] = four;
    float top = warp_max(four);
    if (lane == 0) tile_tops[blockIdx.x] = top;
}

// Turns a float's bits into a key that is smaller for a greater float, and back again.
__device__ unsigned flip(unsigned bits) { return int(bits) < 0 ? bits : bits ^ 0x7fffffff; }

// Radix select: finds the k-th greatest value a byte at a time, from the highest.
__device__ float kth_greatest(const Node* nodes, int count, int k) {
    __shared__ int counts[256], chosen, skipped;
    int t = threadIdx.x;
    unsigned prefix = 0;
    if (t < 256) counts[t] = 0;
    __syncthreads();
    for (int shift = 24; shift >= 0; shift -= 8) {
#pragma unroll 4
        for (int i = t; i < count; i += THREADS) {
            unsigned key = flip(__float_as_uint(nodes[i].value)) >> shift;
            if (key >> 8 == prefix) atomicAdd(&counts[key % 256], 1);
        }
        __syncthreads();
        if (t < 32) {
            int own[8], sum = 0;
            for (int j = 0; j < 8; j++) sum += own[j] = counts[8 * t + j], counts[8 * t + j] = 0;
            int before = sum;
            for (int offset = 1; offset < 32; offset *= 2) {
                int below = __shfl_up_sync(~0u, before, offset);
                if (t >= offset) before += below;
            }
            before -= sum;
            for (int j = 0; j < 8; before += own[j++])
                if (before < k && k <= before + own[j]) chosen = 8 * t + j, skipped = before;
        }
        __syncthreads();
        prefix = prefix << 8 | chosen, k -= skipped;
    }
    return __uint_as_float(flip(prefix));
}

__global__ void __launch_bounds__(THREADS)
descend(const float* input, int N, const float* row_tops, const float* tile_tops, int tiles,
        Node* children, float* output, int k) {
    __shared__ Node open[MAX_K];
    __shared__ int found[3], kept[3]; // on each level
    int t = threadIdx.x, lane = t % 32, count = (tiles + FAN - 1) / FAN;
    if (t < count) open[t].index = t;
    if (t < 3) found[t] = kept[t] = 0;
    __syncthreads();

    float bar = -INFINITY;
    for (int depth = 0; depth < 3; depth++) {
        // List the open nodes' children that exceed the bar.
        const float* level = depth == 0 ? tile_tops : depth == 1 ? row_tops : input;
        int size = depth == 0 ? tiles : depth == 1 ? tiles * FAN : N;
        for (int parent = t / 32; parent < count; parent += 32 * LOADS) {
            int first[LOADS];
            float4 v[LOADS];
#pragma unroll
            for (int j = 0; j < LOADS; j++) {
                int node = parent + 32 * j;
                first[j] = node < count ? open[node].index * FAN + 4 * lane : size;
                v[j] = load(level, first[j], size);
            }
#pragma unroll
            for (int j = 0; j < LOADS; j++) {
                auto offer = [&](float value, int i) {
                    if (value > bar) children[atomicAdd(&found[depth], 1)] = {value, first[j] + i};
                };
                offer(v[j].x, 0), offer(v[j].y, 1), offer(v[j].z, 2), offer(v[j].w, 3);
            }
        }
        __syncthreads();

        // Raising the bar takes time, which only a long list repays.
        if (found[depth] > min(2 * k, MAX_K)) bar = kth_greatest(children, found[depth], k);
        for (int i = t; i < found[depth]; i += THREADS)
            if (children[i].value > bar) open[atomicAdd(&kept[depth], 1)] = children[i];
        __syncthreads();
        count = kept[depth];
    }

    if (t < count) {
        float own = open[t].value;
        int rank = 0;
        for (int i = 0; i < count; i++) rank += i < t ? open[i].value >= own : open[i].value > own;
        if (rank < k) output[rank] = own;
    } else if (t < k) {
        output[t] = bar;
    }
}

extern "C" void solve(const float* input, float* output, int N, int k) {
    int tiles = (N + FAN * FAN - 1) / (FAN * FAN);
    float* row_tops;
    Node* children;
    cudaMalloc(&row_tops, tiles * (FAN + 1) * sizeof(float));
    cudaMalloc(&children, MAX_K * FAN * sizeof(Node));
    float* tile_tops = row_tops + tiles * FAN;
    build<<<tiles, BUILD_THREADS>>>(input, N, row_tops, tile_tops);
    descend<<<1, THREADS>>>(input, N, row_tops, tile_tops, tiles, children, output, k);
    cudaFree(row_tops), cudaFree(children);
}
