// Eight lanes share a row. Sorting networks find its eight greatest values in registers, with no
// branches and without their indices, so that an exchange is just a minimum and a maximum. Since
// the values of a row are distinct, the few that reach the k-th can then look up their own ranks.
constexpr int THREADS = 128;
constexpr int LANES = 8;            // for each row
constexpr int VALUES = 256 / LANES; // for each lane
constexpr int TOP = 8;

__device__ void order(float& high, float& low) {
    float greater = fmaxf(high, low);
    low = fminf(high, low), high = greater;
}

// Sorts eight values into falling order with 19 exchanges, the fewest possible.
__device__ void sort(float (&v)[TOP]) {
    auto pair = [&](int i, int j) { order(v[i], v[j]); };
    pair(0, 2), pair(1, 3), pair(4, 6), pair(5, 7);
    pair(0, 4), pair(1, 5), pair(2, 6), pair(3, 7);
    pair(0, 1), pair(2, 3), pair(4, 5), pair(6, 7);
    pair(2, 4), pair(3, 5);
    pair(1, 4), pair(3, 6);
    pair(1, 2), pair(3, 4), pair(5, 6);
}

// Keeps the greater half of two sorted lists. Against the other reversed, the maxima are that half,
// in an order that falls and then rises, which three rounds of exchanges sort.
__device__ void merge(float (&top)[TOP], const float (&other)[TOP]) {
#pragma unroll
    for (int i = 0; i < TOP; i++) top[i] = fmaxf(top[i], other[TOP - 1 - i]);
#pragma unroll
    for (int gap = TOP / 2; gap > 0; gap /= 2)
#pragma unroll
        for (int i = 0; i < TOP; i++)
            if (!(i & gap)) order(top[i], top[i + gap]);
}

// Rows are ALIGNED if E is a multiple of 4.
template <bool ALIGNED>
__global__ void __launch_bounds__(THREADS)
gate(const float* __restrict__ logits, float* weights, int* indices, int M, int E, int k) {
    int m = (blockIdx.x * THREADS + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
    const float* row = logits + min(m, M - 1) * E;
    auto column = [&](int i) { return i / 4 * 4 * LANES + 4 * lane + i % 4; };

    float v[VALUES];
#pragma unroll
    for (int i = 0; i < VALUES; i += 4) {
        float4 four = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
        if (ALIGNED && column(i) < E) four = *reinterpret_cast<const float4*>(row + column(i));
        v[i] = four.x, v[i + 1] = four.y, v[i + 2] = four.z, v[i + 3] = four.w;
        for (int j = i; j < i + 4; j++)
            if (!ALIGNED && column(j) < E) v[j] = row[column(j)];
    }

    float top[TOP], other[TOP];
    for (int j = 0; j < TOP; j++) top[j] = v[j];
    sort(top);
#pragma unroll
    for (int i = TOP; i < VALUES; i += TOP) {
        for (int j = 0; j < TOP; j++) other[j] = v[i + j];
        sort(other);
        merge(top, other);
    }
#pragma unroll
    for (int mask = 1; mask < LANES; mask *= 2) {
        for (int j = 0; j < TOP; j++) other[j] = __shfl_xor_sync(~0u, top[j], mask);
        merge(top, other);
    }

    // Lane j finds the weight of pick j.
    float own = top[0];
#pragma unroll
    for (int j = 1; j < TOP; j++) own = lane == j ? top[j] : own;
    float weight = lane < k ? expf(own - top[0]) : 0, total = weight;
    for (int mask = 1; mask < LANES; mask *= 2) total += __shfl_xor_sync(~0u, total, mask);
    float least = __shfl_sync(~0u, own, k - 1, LANES);
    if (m >= M) return;
    if (lane < k) weights[m * k + lane] = __fdividef(weight, total);

    // Shifting in the sign of a difference marks the picks in one instruction of the integer unit.
    unsigned missed = 0;
#pragma unroll
    for (int i = VALUES - 1; i >= 0; i--)
        missed = __funnelshift_l(__float_as_uint(v[i] - least), missed, 1);
    for (unsigned picks = ~missed; picks; picks &= picks - 1) {
        int e = column(__ffs(picks) - 1);
        float logit = row[e]; // registers cannot be indexed, but this is still in the cache
        unsigned greater = 0;
#pragma unroll
        for (int j = 0; j < TOP - 1; j++)
            greater = __funnelshift_l(__float_as_uint(logit - top[j]), greater, 1);
        indices[m * k + __popc(greater)] = e;
    }
}

extern "C" void solve(const float* logits, float* topk_weights, int* topk_indices, int M, int E,
                      int k) {
    auto kernel = E % 4 == 0 ? gate<true> : gate<false>;
    int blocks = (M * LANES + THREADS - 1) / THREADS;
    kernel<<<blocks, THREADS>>>(logits, topk_weights, topk_indices, M, E, k);
}
