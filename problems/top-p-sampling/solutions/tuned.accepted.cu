// One block reads each row once, and nothing is sorted.
//
// Tokens of probability up to (1 - top_p) / V hold at most 1 - top_p together, so the nucleus lies
// among the others. Those candidates are listed in shared memory. Both steps then ask the same
// question of the list: in some order, where does the running mass reach a goal? A radix select
// answers it, first in falling order of probability, and then in order of index.
constexpr int THREADS = 512;
constexpr int LOADS = 16;
constexpr int CAPACITY = 15360; // a row with more candidates is read again for each digit

// Masses are whole numbers of grains. A candidate is its index and its mass in 16 bits each, and
// the few whose mass is LARGE look it up in the row.
constexpr unsigned GRAINS = 1 << 24, LARGE = 0xffff;

struct Crossing {
    unsigned key, mass; // the mass includes everything with that key
};

// Finds the least key, of BYTES bytes, at which the running mass reaches `goal`. `for_each` calls
// its argument with every key and its mass.
template <int BYTES, class ForEach> __device__ Crossing cross(unsigned goal, ForEach for_each) {
    __shared__ unsigned masses[256], chosen, below, through;
    int t = threadIdx.x;
    unsigned prefix = 0, passed = 0;
    if (t < 256) masses[t] = 0;
    __syncthreads();
    for (int shift = 8 * (BYTES - 1); shift >= 0; shift -= 8) {
        for_each([&](unsigned key, unsigned mass) {
            if (key >> shift >> 8 == prefix) atomicAdd(&masses[(key >> shift) % 256], mass);
        });
        __syncthreads();
        if (t < 32) {
            unsigned own[8], sum = 0;
            for (int j = 0; j < 8; j++) sum += own[j] = masses[8 * t + j], masses[8 * t + j] = 0;
            unsigned before = sum;
            for (int offset = 1; offset < 32; offset *= 2) {
                unsigned lower = __shfl_up_sync(~0u, before, offset);
                if (t >= offset) before += lower;
            }
            before += passed - sum;
            for (int j = 0; j < 8; before += own[j++])
                if (before < goal && goal <= before + own[j])
                    chosen = 8 * t + j, below = before, through = before + own[j];
        }
        __syncthreads();
        prefix = prefix << 8 | chosen, passed = below;
    }
    return {prefix, through};
}

// A key that is smaller for a greater mass. A float's exponent spreads small masses over the first
// digit, where they would otherwise all queue for one counter.
__device__ unsigned rank_key(unsigned mass) {
    return (__float_as_uint(float(GRAINS)) - __float_as_uint(float(mass))) << 4;
}

__global__ void __launch_bounds__(THREADS, 3)
sample(const float* __restrict__ probs, const float* uniform, int* tokens, unsigned goal,
       float negligible, int V) {
    extern __shared__ unsigned candidates[];
    __shared__ int count;
    int t = threadIdx.x, lane = t % 32;
    const float* row = probs + blockIdx.x * V;
    float u = uniform[blockIdx.x];
    if (t == 0) count = 0;
    __syncthreads();

    // Starting before the row aligns each warp's loads to a 128-byte line.
    for (int start = t / 32 * 32 * LOADS - int(blockIdx.x * V % 32); start < V;
         start += THREADS * LOADS) {
        unsigned first = start + lane;
        float p[LOADS];
        int own = 0;
#pragma unroll
        for (int j = 0; j < LOADS; j++) p[j] = first + 32 * j < V ? row[int(first) + 32 * j] : 0;
#pragma unroll
        for (int j = 0; j < LOADS; j++) own += p[j] > negligible;

        // One atomic makes room for the whole warp.
        int place = own;
        for (int offset = 1; offset < 32; offset *= 2) {
            int lower = __shfl_up_sync(~0u, place, offset);
            if (lane >= offset) place += lower;
        }
        int base = lane == 31 ? atomicAdd(&count, place) : 0;
        place += __shfl_sync(~0u, base, 31);
        if (place > CAPACITY) continue;
#pragma unroll
        for (int j = 0; j < LOADS; j++)
            if (p[j] > negligible)
                candidates[--place] = (first + 32 * j) << 16 | min(unsigned(p[j] * GRAINS), LARGE);
    }
    __syncthreads();

    auto for_each_candidate = [&, listed = count](auto visit) {
        if (listed > CAPACITY) {
#pragma unroll 4
            for (int v = t; v < V; v += THREADS)
                if (row[v] > negligible) visit(v, unsigned(row[v] * GRAINS));
            return;
        }
        for (int i = t; i < listed; i += THREADS) {
            unsigned v = candidates[i] >> 16, mass = candidates[i] & LARGE;
            visit(v, mass == LARGE ? unsigned(row[v] * GRAINS) : mass);
        }
    };
    Crossing nucleus = cross<4>(goal, [&](auto add) {
        for_each_candidate([&](unsigned, unsigned mass) { add(rank_key(mass), mass); });
    });
    unsigned draw = min(unsigned(double(u) * nucleus.mass) + 1, nucleus.mass);
    Crossing token = cross<2>(draw, [&](auto add) {
        for_each_candidate([&](unsigned v, unsigned mass) {
            if (rank_key(mass) <= nucleus.key) add(v, mass);
        });
    });
    if (t == 0) tokens[blockIdx.x] = token.key;
}

extern "C" void solve(const float* probs, const float* uniform, int* tokens, float top_p, int B,
                      int V) {
    unsigned goal = ceilf(top_p * GRAINS);
    float negligible = float((GRAINS - goal) / V) / GRAINS;
    int bytes = min(V, CAPACITY) * sizeof(unsigned);
    cudaFuncSetAttribute(sample, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    sample<<<B, THREADS, bytes>>>(probs, uniform, tokens, goal, negligible, V);
}
