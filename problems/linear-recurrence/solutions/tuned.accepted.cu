// One block sweeps each sequence, a tile at a time, and reads and writes every element only once.
//
// A step is the map h -> a h + x, and two such maps compose to a third, so a tile is a scan of
// maps. Loads run several tiles ahead of the scan, so that the memory bus never waits for it.
constexpr int THREADS = 512;
constexpr int WARPS = THREADS / 32;
constexpr int TILE = 4 * THREADS;
constexpr int AHEAD = 4; // even, so that the two sets of warps' maps take turns

struct __align__(8) Map {
    float keep, add;
    __device__ float operator()(float h) const { return keep * h + add; }
};

// Gives each of the first LANES lanes its own map, composed with those of the lanes below it.
template <int LANES> __device__ Map warp_scan(Map m) {
    for (int offset = 1; offset < LANES; offset *= 2) {
        Map below = {__shfl_up_sync(~0u, m.keep, offset), __shfl_up_sync(~0u, m.add, offset)};
        if (threadIdx.x % 32 >= offset) m = {m.keep * below.keep, m(below.add)};
    }
    return m;
}

// Zeros stand in for the steps past the end. Sequences are ALIGNED if L is a multiple of 4.
template <bool ALIGNED> __device__ float4 load(const float* sequence, int t, int L) {
    if (ALIGNED) return t < L ? *reinterpret_cast<const float4*>(sequence + t) : float4{};
    auto at = [&](int k) { return t + k < L ? sequence[t + k] : 0; };
    return {at(0), at(1), at(2), at(3)};
}

template <bool ALIGNED> __device__ void store(float4 v, float* sequence, int t, int L) {
    if (ALIGNED) {
        if (t < L) *reinterpret_cast<float4*>(sequence + t) = v;
        return;
    }
    if (t < L) sequence[t] = v.x;
    if (t + 1 < L) sequence[t + 1] = v.y;
    if (t + 2 < L) sequence[t + 2] = v.z;
    if (t + 3 < L) sequence[t + 3] = v.w;
}

template <bool ALIGNED>
__global__ void __launch_bounds__(THREADS, 2)
scan(const float* __restrict__ a, const float* __restrict__ x, float* __restrict__ h, int L) {
    __shared__ Map warp_maps[2][WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    a += blockIdx.x * L, x += blockIdx.x * L, h += blockIdx.x * L;

    float4 next_a[AHEAD], next_x[AHEAD];
    auto fetch = [&](int slot, int t) {
        next_a[slot] = load<ALIGNED>(a, t, L), next_x[slot] = load<ALIGNED>(x, t, L);
    };
#pragma unroll
    for (int slot = 0; slot < AHEAD; slot++) fetch(slot, slot * TILE + 4 * threadIdx.x);

    float state = 0; // before the tile
    for (int start = 0; start < L; start += AHEAD * TILE) {
#pragma unroll
        for (int slot = 0; slot < AHEAD; slot++) {
            int t = start + slot * TILE + 4 * threadIdx.x;
            float4 k = next_a[slot], v = next_x[slot];
            fetch(slot, t + AHEAD * TILE);

            Map own = {k.x * k.y * k.z * k.w, ((v.x * k.y + v.y) * k.z + v.z) * k.w + v.w};
            Map lanes = warp_scan<32>(own);
            if (lane == 31) warp_maps[slot % 2][warp] = lanes;
            __syncthreads();

            // Every warp scans the warps' maps for itself, which saves a second barrier.
            float after_warp = warp_scan<WARPS>(warp_maps[slot % 2][lane % WARPS])(state);
            float before = __shfl_sync(~0u, after_warp, max(warp - 1, 0));
            if (warp == 0) before = state;
            state = __shfl_sync(~0u, after_warp, WARPS - 1);

            float below = __shfl_up_sync(~0u, lanes(before), 1);
            v.x += k.x * (lane == 0 ? before : below);
            v.y += k.y * v.x, v.z += k.z * v.y, v.w += k.w * v.z;
            store<ALIGNED>(v, h, t, L);
        }
    }
}

extern "C" void solve(const float* a, const float* x, float* h, int B, int L) {
    auto kernel = L % 4 == 0 ? scan<true> : scan<false>;
    kernel<<<B, THREADS>>>(a, x, h, L);
}
