// Only one step of each sequence needs its whole vocabulary, and that is read once.
//
// The first kernel spreads those rows over the GPU, and adds up the weights in chunks. The second
// finds the chunk in which the draw falls, and scans that chunk alone.
constexpr int THREADS = 256;
constexpr int CHUNK = 1024; // tokens, for one warp
constexpr int SEARCH_THREADS = 256, EACH = CHUNK / SEARCH_THREADS;

struct Problem {
    const int* tokens;
    const float *p, *q, *u;
    int T, V;
};

// The weights of a sequence's draw. The bonus token's have no p.
struct Weights {
    int accepted;
    const float *p, *q;
    __device__ float operator()(int v) const { return fmaxf(0, q[v] - (p ? p[v] : 0)); }
};

// The steps' tests do not depend on each other, so lane i makes test i.
__device__ Weights verify(Problem in, int b) {
    int step = threadIdx.x % 32;
    bool passes = false;
    if (step < in.T) {
        int row = b * in.T + step, at = row * in.V + in.tokens[row];
        passes = in.u[row + b] < fminf(1, in.q[at] / in.p[at]);
    }
    int accepted = __ffs(~__ballot_sync(~0u, passes)) - 1;
    int row = b * in.T + min(accepted, in.T - 1);
    return {accepted, accepted < in.T ? in.p + row * in.V : nullptr, in.q + row * in.V};
}

__global__ void __launch_bounds__(THREADS, 3) add_chunks(Problem in, float* sums, int chunks) {
    int lane = threadIdx.x % 32, chunk = (blockIdx.x * THREADS + threadIdx.x) / 32;
    if (chunk >= chunks) return;
    Weights w = verify(in, blockIdx.y);
    int first = chunk * CHUNK;
    float sum = 0;
    if (in.V % 4 == 0 && first + CHUNK <= in.V) {
        float4 p[CHUNK / 128], q[CHUNK / 128];
        auto load = [&](const float* row, int j) {
            return __ldg(reinterpret_cast<const float4*>(row + first) + 32 * j + lane);
        };
#pragma unroll
        for (int j = 0; j < CHUNK / 128; j++)
            q[j] = load(w.q, j), p[j] = w.p ? load(w.p, j) : float4{};
#pragma unroll
        for (int j = 0; j < CHUNK / 128; j++)
            sum += (fmaxf(0, q[j].x - p[j].x) + fmaxf(0, q[j].y - p[j].y)) +
                   (fmaxf(0, q[j].z - p[j].z) + fmaxf(0, q[j].w - p[j].w));
    } else {
#pragma unroll 8
        for (int v = first + lane; v < min(first + CHUNK, in.V); v += 32) sum += w(v);
    }
    for (int mask = 16; mask > 0; mask /= 2) sum += __shfl_xor_sync(~0u, sum, mask);
    if (lane == 0) sums[blockIdx.y * chunks + chunk] = sum;
}

// Returns the sum of `own` over the lower threads, and sets `total` to that over all.
__device__ double block_scan(double own, double& total) {
    __shared__ double warp_totals[SEARCH_THREADS / 32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    double sum = own;
    for (int offset = 1; offset < 32; offset *= 2) {
        double below = __shfl_up_sync(~0u, sum, offset);
        if (lane >= offset) sum += below;
    }
    if (lane == 31) warp_totals[warp] = sum;
    __syncthreads();
    total = 0;
    for (int w = 0; w < SEARCH_THREADS / 32; w++) {
        if (w == warp) sum += total;
        total += warp_totals[w];
    }
    return sum - own;
}

// The draw is the last token with any weight whose share begins below the goal. Put that way, a
// token is always found, even if a chunk's sum and the scan of its weights round differently.
__global__ void __launch_bounds__(SEARCH_THREADS)
draw(Problem in, const float* sums, int chunks, int* output) {
    __shared__ int chunk, token;
    __shared__ double starts[SEARCH_THREADS];
    int t = threadIdx.x, b = blockIdx.x;
    if (t == 0) chunk = token = 0;
    float sum = t < chunks ? sums[b * chunks + t] : 0, u = in.u[b * (in.T + 1) + in.T];
    Weights w = verify(in, b);

    double total, unused;
    starts[t] = block_scan(sum, total);
    double goal = u * total;
    if (sum > 0 && starts[t] < goal) atomicMax(&chunk, t);
    __syncthreads();

    int first = chunk * CHUNK + t * EACH, last = 0;
    float own[EACH];
    double own_sum = 0;
    for (int j = 0; j < EACH; j++) own_sum += own[j] = first + j < in.V ? w(first + j) : 0;
    double start = starts[chunk] + block_scan(own_sum, unused);
    for (int j = 0; j < EACH; start += own[j++])
        if (own[j] > 0 && start < goal) last = first + j;
    atomicMax(&token, last);
    __syncthreads();

    output += b * (in.T + 1);
    if (t < w.accepted) output[t] = in.tokens[b * in.T + t];
    if (t == w.accepted) output[t] = total > 0 ? token : max(0, int(ceil(double(u) * in.V)) - 1);
}

extern "C" void solve(const int* draft_tokens, const float* draft_probs, const float* target_probs,
                      const float* uniform_samples, int* output_tokens, int B, int T, int V) {
    Problem in = {draft_tokens, draft_probs, target_probs, uniform_samples, T, V};
    int chunks = (V + CHUNK - 1) / CHUNK;
    float* sums;
    cudaMalloc(&sums, B * chunks * sizeof(float));
    add_chunks<<<dim3((32 * chunks + THREADS - 1) / THREADS, B), THREADS>>>(in, sums, chunks);
    draw<<<B, SEARCH_THREADS>>>(in, sums, chunks, output_tokens);
    cudaFree(sums);
}
